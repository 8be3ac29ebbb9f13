<?php
// spinseek's rows in the project's web preferences. Each function is called from the one of like
// name in project_specific_prefs.inc.

// Tag => label, least, most. The most is the default, which for a temperature is no limit.
const SPINSEEK_PREFS = [
    'spinseek_gpu_share' => ['Pulsar search: share of a GPU for each task (0.5 runs two)', 0.1, 1],
    'spinseek_gpu_duty' => ['Pulsar search: percent of the time that a GPU may be busy', 1, 100],
    'spinseek_gpu_max_temp' => ['Pulsar search: pause while a GPU is at this many °C', 30, 120],
];

function spinseek_prefs_value($tag, $text) {
    [, $least, $most] = SPINSEEK_PREFS[$tag];
    if (!is_numeric($text) || $text < $least || $text > $most) return null;
    return $most > 1 ? (int)round((float)$text) : (float)$text;
}

function spinseek_prefs_parse($prefs, $xml) {
    foreach (SPINSEEK_PREFS as $tag => [, , $most]) {
        $prefs->$tag = spinseek_prefs_value($tag, parse_element($xml, "<$tag>")) ?? $most;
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
    foreach (SPINSEEK_PREFS as $tag => [, , $most]) {
        $value = spinseek_prefs_value($tag, $_GET[$tag] ?? $most);
        if ($value === null) {
            $error = $error ?: new stdClass;
            $error->$tag = true;
        } else {
            $xml .= "<$tag>$value</$tag>\n";
        }
    }
    return $xml;
}
