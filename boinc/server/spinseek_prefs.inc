<?php
// spinseek's rows in the project's web preferences. Each function is called from the one of like
// name in project_specific_prefs.inc.

// Tag => label, least, most, default. The highest temperature stands for no limit.
const SPINSEEK_PREFS = [
    'spinseek_gpu_share' => ['Pulsar search: share of a GPU for each task (0.5 runs two)', 0.1, 1, 1],
    'spinseek_reserve_core_every' => [
        "Pulsar search: reserve a core for a GPU's first task, and one for every this many further"
        . ' tasks (0 leaves it to the project)', 0, 9, 0],
    'spinseek_gpu_duty' => ['Pulsar search: percent of the time that a GPU may be busy', 1, 100, 100],
    'spinseek_gpu_max_temp' => ['Pulsar search: pause while a GPU is at this many °C', 30, 120, 120],
];

// The scheduler reserves cores only by plan class, and each GPU has a class for each of these
// percentages of a core.
const SPINSEEK_CPU_PERCENTS = [40, 67, 100];

// Returns the least of them at which a GPU's tasks add up to the cores that the volunteer wants.
function spinseek_cpu_percent($gpu_share, $further_tasks) {
    if (!$gpu_share || !$further_tasks) return 0;
    $tasks = (int)floor(1 / $gpu_share + 1e-6);
    $cores = 1 + intdiv($tasks - 1, $further_tasks);
    return min(array_filter(SPINSEEK_CPU_PERCENTS, fn($each) => $each * $tasks >= 100 * $cores));
}

function spinseek_prefs_value($tag, $text) {
    [, $least, $most] = SPINSEEK_PREFS[$tag];
    if (!is_numeric($text) || $text < $least || $text > $most) return null;
    return $most > 1 ? (int)round((float)$text) : (float)$text;
}

function spinseek_prefs_parse($prefs, $xml) {
    foreach (SPINSEEK_PREFS as $tag => [, , , $default]) {
        $prefs->$tag = spinseek_prefs_value($tag, parse_element($xml, "<$tag>")) ?? $default;
    }
}

function spinseek_prefs_show($prefs, $columns) {
    foreach (SPINSEEK_PREFS as $tag => [$label]) {
        if ($columns) {
            row_defs($label, $tag, '', '', $prefs);
        } else {
            row2($label, $prefs->$tag);
        }
    }
}

function spinseek_prefs_edit($prefs, $error) {
    foreach (SPINSEEK_PREFS as $tag => [$label, $least, $most]) {
        $field = "<input size=5 name=$tag value='{$prefs->$tag}'> $least to $most";
        row2($label, $field, isset($error->$tag));
    }
}

function spinseek_prefs_parse_form(&$error) {
    $xml = '';
    $values = [];
    foreach (SPINSEEK_PREFS as $tag => [, , , $default]) {
        $value = $values[$tag] = spinseek_prefs_value($tag, $_GET[$tag] ?? $default);
        if ($value === null) {
            $error = $error ?: new stdClass;
            $error->$tag = true;
        } else {
            $xml .= "<$tag>$value</$tag>\n";
        }
    }
    $percent = spinseek_cpu_percent(
        $values['spinseek_gpu_share'], $values['spinseek_reserve_core_every']);
    return $xml . "<spinseek_cpu_percent>$percent</spinseek_cpu_percent>\n";
}
