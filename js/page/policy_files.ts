// How a user's policy and the files that it names belong together. A browser gives only the name of
// each file, and never its folder, so they are matched by name.

/** The paths of the parents and schemas that a policy names. The C code has the last word. */
async function pathsNamedBy(file: File): Promise<string[]> {
  if (!/\.toml$/i.test(file.name)) return [];
  const text = await file.text();
  const values = [
    ...text.matchAll(/\b(?:extends|file|policy)\s*=\s*(\[[^\]]*\]|"[^"]*"|'[^']*')/g),
  ];
  return values.flatMap(([, value = ""]) => value.split(/["']/).filter((_, at) => at % 2 === 1));
}

/** The path by which one of `policies` names each of `files`, for those that are named. */
export async function pathsAmong(files: File[], policies: File[]): Promise<Map<File, string>> {
  const paths = new Map<File, string>();
  for (const policy of policies) {
    for (const path of await pathsNamedBy(policy)) {
      const named = files.find((each) => each !== policy && each.name === path.split("/").at(-1));
      if (named) paths.set(named, path);
    }
  }
  return paths;
}

/** A file that the policy in hand asks for joins it. Any other policy takes its place. */
export async function joinPolicyFiles(earlier: File[], added: File[]): Promise<File[]> {
  const kept = earlier.filter((each) => !added.some(({ name }) => name === each.name));
  const isMended = kept.length < earlier.length;
  const isAskedFor = (await pathsAmong(added, kept)).size > 0;
  return isMended || isAskedFor ? [...kept, ...added] : added;
}
