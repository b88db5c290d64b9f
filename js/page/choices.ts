// What becomes of the user's choices when new files are given.
import { sortFiles } from "./intake.js";
import { type Choices, OWN_POLICY, TEXT_CHOICES, type TextChoice } from "./job.js";
import { joinPolicyFiles } from "./policy_files.js";

export function noChoices(): Choices {
  const texts = Object.fromEntries(TEXT_CHOICES.map((choice) => [choice, ""]));
  return {
    ...(texts as Record<TextChoice, string>),
    documents: [],
    trace: undefined,
    policyFiles: [],
    baseline: undefined,
    references: {},
    mapping: undefined,
  };
}

/**
 * The choices without their files. The user's own policy stays until they put it away, since
 * without it a failure might pass.
 */
export function withoutFiles({ pack, policyFiles, references }: Choices): Choices {
  return pack === OWN_POLICY ? { ...noChoices(), pack, policyFiles, references } : noChoices();
}

export async function withPolicyFiles(earlier: Choices, added: File[]): Promise<Choices> {
  const policyFiles = await joinPolicyFiles(earlier.policyFiles, added);
  return { ...earlier, policyFiles, pack: OWN_POLICY, mapping: undefined };
}

function namesIn({ trace, documents }: Pick<Choices, "trace" | "documents">): string {
  return JSON.stringify([trace?.name, ...documents.map((each) => each.name)]);
}

/**
 * The choices after new files are given. Files with the same names as before are taken to have been
 * mended, and are checked in the same way.
 */
export async function withFiles(earlier: Choices, files: File[]): Promise<Choices> {
  const { policyFiles, ...subjects } = await sortFiles(files, earlier.policyFiles);
  let choices = earlier;
  if (subjects.trace || subjects.documents.length) {
    const isMended = namesIn(subjects) === namesIn(earlier);
    choices = { ...(isMended ? earlier : withoutFiles(earlier)), ...subjects };
  }
  return policyFiles.length ? withPolicyFiles(choices, policyFiles) : choices;
}
