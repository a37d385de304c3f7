/* Commands that change what the screen shows. */
#include "scripting/commands/areas.h"

#include "scripting/browse.h"
#include "scripting/lens.h"
#include "scripting/views.h"

// clang-format off
const Command views_commands[] = {
    {"view", {{ARGUMENT_CHOICE, "VIEW", .choices = view_choices}},
     .summary = "Go to a view",
     .handler = views_handle_view, .screen_only = true},
    {"pick", {{.kind = ARGUMENT_WORD, .name = "WHICH"}},
     .summary = "Select the next or previous run, or one by name",
     .example = "pick next",
     .handler = browse_handle_pick, .screen_only = true},
    {"filter", {FILTER},
     .summary = "Narrow the Runs view, or show all again",
     .details = "The filter is as for runs.",
     .example = "filter model=holo dev>70",
     .handler = browse_handle_filter, .screen_only = true},
    {"sort", {{ARGUMENT_KEY, "KEY", .optional = true}},
     .summary = "Order the Runs view by a column or a setting",
     .details = "Scores go from the highest and all else from the lowest; -KEY reverses that. With "
                "no key, the oldest run is first.",
     .example = "sort dev",
     .handler = browse_handle_sort, .screen_only = true},
    {"mark", {{ARGUMENT_NAMES, "RUNS", .optional = true}},
     .summary = "Overlay runs' curves, or stop if they are",
     .details = "RUNS are runs and groups, with commas between; by default the selected run, with "
                "its group.",
     .example = "mark holo-1,tensor-2",
     .handler = browse_handle_mark, .screen_only = true},
    {"unmark",
     .summary = "Overlay no runs",
     .handler = browse_handle_unmark, .screen_only = true},
    {"chart", .options =
     {SMOOTH, SCALE, ZOOM, {"cursor", .help = "The epoch to read values at; or left, right or off"}},
     .summary = "Smooth, scale, zoom or read the charts",
     .details = "With no option it puts them back as they were.",
     .example = "chart smooth=0.5 zoom=2..8",
     .handler = lens_handle_chart, .screen_only = true},
    {"scroll", {{ARGUMENT_CHOICE, "WAY", .choices = scroll_choices}},
     .summary = "Scroll by a page",
     .handler = views_handle_scroll, .screen_only = true},
    {0},
};
// clang-format on
