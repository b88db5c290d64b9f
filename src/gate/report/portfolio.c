#include "gate/report/portfolio.h"

#include "gate/report/measure.h"
#include "model/show.h"

static void *make(portfolio *self, size_t size)
{
    void *room = arena_zeroed(&self->pool, 1, size);
    self->failed |= !room;
    return room;
}

static span keep(portfolio *self, span text)
{
    const char *copy = text.length ? arena_string(&self->pool, text) : "";
    self->failed |= !copy;
    return copy ? (span){copy, text.length} : SPAN("");
}

void portfolio_begin(portfolio *self, const policy *rules, const input *document)
{
    self->document = document;
    self->error = SPAN("");
    self->projects = self->last_project = NULL;
    self->has_one_project = true;
    memset(self->shared, 0, sizeof self->shared);
    tally_start(&self->tally, rules);
    self->failed |= !hash_map_init(&self->by_name, &self->tally.pool, 0);
}

/* Finds or adds a project, or returns NULL when memory runs out. The name is escaped and cut first,
 * to match the `group` of a measure. */
static portfolio_project *find_project(portfolio *self, span given)
{
    shown name = text_show(given);
    const void **slot = self->failed ? NULL : hash_map_slot(&self->by_name, span_of(name.text));
    self->failed |= !slot;
    if (!slot || *slot)
        return slot ? (portfolio_project *)*slot : NULL;
    portfolio_project *added = make(self, sizeof *added);
    if (!added)
        return NULL;
    added->schedule = (timeline_project){keep(self, span_of(name.text)), NO_DAY, NO_DAY, NO_DAY};
    *slot = added;
    *(self->last_project ? &self->last_project->next : &self->projects) = added;
    return self->last_project = added;
}

static bool is_worse(const point_score *score, const point_score *other)
{
    if (!score->is_assessed || !other->is_assessed)
        return score->is_assessed;
    if (score->level != other->level || !score->has_measure || !other->has_measure)
        return score->level < other->level;
    return measure_is_worse(&score->measure, &other->measure);
}

static void keep_worse(point_score *kept, const point_score *other)
{
    if (is_worse(other, kept))
        *kept = *other;
}

static void score_point(portfolio *self, const rule_group *group, const finding *item, grade level)
{
    size_t index = (size_t)scorecard_point_of(group) - 1;
    point_score score = {.is_assessed = true, .has_measure = item->measure != NULL, .level = level};
    if (level == GRADE_ERROR || item->status == STATUS_NOT_ASSESSED)
        return;
    if (!item->measure) {
        if (!scorecard_is_measured(group))
            keep_worse(&self->shared[index], &score);
        return;
    }
    score.measure = *item->measure;
    score.measure.group = SPAN("");
    self->limits[index] = score;
    portfolio_project *project = find_project(self, item->measure->group);
    if (project)
        keep_worse(&project->points[index], &score);
}

void portfolio_take(portfolio *self, const finding *item)
{
    grade level = grade_of(item, self->tally.rules);
    rule_group *group = tally_group(&self->tally, rule_id_of(item));
    if (level == GRADE_ERROR && !self->tally.counts[level])
        self->error = keep(self, item->message);
    self->tally.counts[level]++;
    if (!group)
        return;
    group->counts[level]++;
    if (scorecard_has(group))
        score_point(self, group, item, level);
}

/* Merges all projects into the first. The findings on a lone project may call it by its name or by
 * none, and so make two. */
static void merge_projects(portfolio *self)
{
    portfolio_project *only = self->projects;
    for (const portfolio_project *other = only ? only->next : NULL; other; other = other->next) {
        for (size_t i = 0; i < DCMA_POINTS; i++)
            keep_worse(&only->points[i], &other->points[i]);
        if (other->schedule.finish != NO_DAY)
            only->schedule = other->schedule;
        else if (!only->schedule.name.length)
            only->schedule.name = other->schedule.name;
    }
    if (only)
        only->next = NULL;
}

static void keep_finishes(portfolio *self, const judged_document *judged)
{
    arena scratch = {0};
    timeline dates;
    bool is_read = timeline_read(&dates, judged, &scratch);
    self->failed |= !is_read;
    for (size_t i = 0; is_read && i < dates.project_count; i++) {
        portfolio_project *project = find_project(self, dates.projects[i].name);
        if (project) {
            project->schedule.finish = dates.projects[i].finish;
            project->schedule.baseline_finish = dates.projects[i].baseline_finish;
        }
    }
    self->has_one_project = dates.project_count <= 1;
    timeline_free(&dates);
    arena_free(&scratch);
}

/* A file of several documents has one row, with the worst figures of them all. */
void portfolio_see_judged(portfolio *self, const judged_document *judged)
{
    const value *title = value_get(judged->root, SPAN("project"));
    title = title ? title : value_get(judged->root, SPAN("site"));
    bool is_first = !self->tally.was_evaluated;
    self->tally.was_evaluated = true;
    self->has_points = self->has_points || scorecard_count(&self->tally).is_present;
    if (!is_first || input_format_has_lines(input_format_of(self->document)))
        return;
    if (self->has_points)
        keep_finishes(self, judged);
    else if (value_is(title, VALUE_TEXT))
        find_project(self, value_span(title));
}

static unmet_rule *list_unmet(portfolio *self)
{
    unmet_rule *first = NULL;
    unmet_rule **end = &first;
    for (grade level = GRADE_ERROR; level <= GRADE_WARN; level++)
        for (const rule_group *group = self->tally.first; group; group = group->next) {
            unmet_rule *added = group_grade(group) == level ? make(self, sizeof *added) : NULL;
            if (!added)
                continue;
            *added = (unmet_rule){
                .id = keep(self, group->id),
                .description = group_has_title(group) ? group->description : SPAN(""),
                .level = level,
                .count = group->counts[level],
                .is_point = scorecard_has(group),
            };
            *end = added;
            end = &added->next;
        }
    return first;
}

void portfolio_end(portfolio *self, const run_summary *summary)
{
    if (!self->projects)
        find_project(self, SPAN(""));
    if (self->has_one_project)
        merge_projects(self);
    for (size_t i = 0; i < DCMA_POINTS; i++)
        self->shared[i].is_of_file = self->shared[i].is_assessed && !self->has_one_project;
    for (portfolio_project *project = self->projects; project; project = project->next)
        for (size_t i = 0; i < DCMA_POINTS; i++)
            if (!project->points[i].is_assessed)
                project->points[i] = self->shared[i];
    portfolio_document *added = make(self, sizeof *added);
    self->failed |= self->tally.failed;
    if (self->failed)
        return;
    *added = (portfolio_document){
        .path = keep(self, span_of(input_label(self->document))),
        .result = summary->result,
        .error = self->error,
        .projects = self->projects,
        .unmet = list_unmet(self),
    };
    memcpy(added->counts, self->tally.counts, sizeof added->counts);
    *(self->last ? &self->last->next : &self->first) = added;
    self->last = added;
}

void portfolio_free(portfolio *self)
{
    tally_free(&self->tally);
    arena_free(&self->pool);
}

void point_add_figure(buffer *out, const point_score *score)
{
    if (score->has_measure)
        measure_add_figure(out, &score->measure);
    else if (score->is_assessed)
        buffer_printf(out, "%s%s", point_is_missed(score) ? "missed" : "met",
                      score->is_of_file ? "*" : "");
}
