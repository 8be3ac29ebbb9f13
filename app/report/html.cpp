#include "app/report/html.h"

#include <fmt/core.h>

#include "app/report/chart.h"
#include "base/text.h"

namespace spinseek {
namespace {

constexpr std::string_view kStyle = R"(
:root { color-scheme: light dark; --ink: #1b2430; --faint: #667085; --rule: #d5dae1;
  --paper: #fff; --panel: #f3f5f8; --mark: #17508f; --found: #1a7f4b; }
@media (prefers-color-scheme: dark) { :root { --ink: #e4e8ee; --faint: #98a2b3; --rule: #39424f;
  --paper: #14181e; --panel: #1e242d; --mark: #8fc1f7; --found: #56c78c; } }
body { font: 15px/1.5 system-ui, sans-serif; color: var(--ink); background: var(--paper);
  max-width: 1040px; margin: 24px auto; padding: 0 16px; }
h1 { font-size: 24px; margin: 0 0 12px; overflow-wrap: anywhere; }
h2 { font-size: 18px; margin: 28px 0 8px; }
.verdict { font-size: 17px; background: var(--panel); border-left: 5px solid var(--faint);
  padding: 10px 14px; margin: 0; }
.verdict.found { border-color: var(--found); }
.wide, pre { overflow-x: auto; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; font-size: 14px; }
th, td { padding: 3px 10px; text-align: right; white-space: nowrap;
  border-bottom: 1px solid var(--rule); }
.facts th, .facts td { text-align: left; white-space: normal; }
.sources th:nth-child(-n+2), .sources td:nth-child(-n+2), .sources :is(th, td):last-child {
  text-align: left; }
.sources td:last-child { white-space: normal; min-width: 24em; }
a { color: var(--mark); }
.facts td { overflow-wrap: anywhere; }
th, figcaption { color: var(--faint); font-weight: 600; }
.figures { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(400px, 100%), 1fr));
  gap: 8px 24px; margin-top: 12px; }
figure { margin: 0; max-width: 560px; }
figcaption a { font-weight: 400; margin-left: 8px; white-space: nowrap; }
@media (max-width: 500px) { figure svg text { font-size: 15px; } th, td { padding: 3px 6px; } }
.warning { border-left: 5px solid #d98a00; background: var(--panel); padding: 6px 14px; }
pre { background: var(--panel); padding: 10px 14px; font-size: 13px; max-height: 32em; }
)";

}  // namespace

std::string html_document(const std::string& name, const std::string& verdict_text, bool found,
                          const std::string& body) {
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>spinseek: {0}</title><style>{1}{5}</style></head>
<body><h1>{0}</h1>
<p class="verdict{2}">{3}</p>
{4}</body></html>
)",
                     markup_escaped(name), kStyle, found ? " found" : "",
                     markup_escaped(verdict_text), body, kChartStyle);
}

std::string table_html(const Table& table) {
  std::string html = "<div class=\"wide\"><table>";
  for (const auto& row : table) {
    html += "<tr>";
    for (const std::string& cell : row) {
      html +=
          fmt::format("<{0}>{1}</{0}>", &row == table.data() ? "th" : "td", markup_escaped(cell));
    }
    html += "</tr>\n";
  }
  return html + "</table></div>\n";
}

}  // namespace spinseek
