// The frame, style and tables that all pages share. A page needs no script, font or network.
#pragma once

#include <string>

#include "app/report/wording.h"

namespace spinseek {

// `body` is HTML. The other texts are escaped.
std::string html_document(const std::string& name, const std::string& verdict_text, bool found,
                          const std::string& body);

std::string table_html(const Table& table);

}  // namespace spinseek
