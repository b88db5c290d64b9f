/* A view stands in for the user's repository in one box. It is a stack of mounts over the
 * repository's own path, made before the plan is applied, so every entry of the plan that lies
 * there then finds the view's files and not the user's. */
#pragma once

#include "box/zones/plan.h"

typedef enum {
    LAYER_WRITABLE,
    LAYER_READ_ONLY,
    LAYER_OVERLAY, /* shows `source`, and keeps what is written in `scratch` */
} layer_kind;

/* An overlay's scratch folder holds these two folders. The second must start empty. */
#define OVERLAY_UPPER "upper"
#define OVERLAY_WORK "work"

/* One mount of a view. */
typedef struct {
    layer_kind kind;
    const char *path;    /* in the box; the layers before this one must have it */
    const char *source;  /* on the host */
    const char *scratch; /* on the host, for an overlay */
} view_layer;

struct project_view {
    const char *top;    /* of the repository */
    buffer layers;      /* of view_layer; the first covers `top` */
    name_list revealed; /* hidden paths that this box may read */
    name_list withheld; /* paths that this box may not read, whatever else it is granted */
    name_list locked;   /* the frozen paths that the view holds */
};

static inline size_t view_count(const project_view *view)
{
    return view->layers.length / sizeof(view_layer);
}

static inline view_layer *view_at(const project_view *view, size_t index)
{
    return (view_layer *)view->layers.bytes + index;
}

/* True if the plan has a view and `path` lies in it. Such a path may be absent from the box, though
 * the user has it. */
static inline bool view_covers(const plan *reach, const char *path)
{
    return reach->view && path_is_within(path, reach->view->top);
}

/* True if the plan has a view, and `path` is at or beneath one of its revealed paths. */
bool view_reveals(const plan *reach, const char *path);

/* Grants the view's own git folder, what it reveals, and the caches of package managers. */
void view_add_to_plan(plan *reach);

/* Adds the names of the caller's variables that lead tools to those caches, or to a JDK. */
bool view_add_variable_names(const plan *reach, arena *pool, name_list *names);

/* Takes out the locks that do not apply in the view. Call it after the search for hidden files. */
void view_drop_locks(plan *reach);

/* True for a lock on a file that was left out of the view. It is not mounted, since whatever stands
 * there is the agent's own, which it must be able to remove again. */
bool view_has_nothing_to_lock(const plan *reach, const plan_entry *entry);
