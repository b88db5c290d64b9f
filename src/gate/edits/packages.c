/* Finds the files that stand beside the manifest of a new package, such as a new package.json. */
#include "gate/edits/study.h"

static span path_of(const changed_file *file)
{
    return value_span(value_get(file->node, SPAN("path")));
}

static span folder_of(const changed_file *file)
{
    span folder = path_of(file);
    while (folder.length && last_byte(folder) != '/')
        folder.length--;
    return folder;
}

void find_new_packages(study *job)
{
    const regex *manifests = pattern_in_vars(job, "package_files");
    changed_file *end = job->files + job->file_count;
    hash_map folders = {0};
    for (const changed_file *file = job->files; file < end; file++) {
        const void **slot = file->is_added && study_matches(job, manifests, path_of(file))
                                ? study_slot(job, &folders, folder_of(file))
                                : NULL;
        if (slot)
            *slot = file;
    }
    for (changed_file *file = job->files; file < end && folders.count && !job->failed; file++)
        file->is_beside_new_manifest = hash_map_get(&folders, folder_of(file)) != NULL;
}
