/* Reports for other tools and for people who open no terminal. Each is one whole, however many
 * documents it covers, and is complete only after report_finish(). */
#pragma once

#include "gate/report/report.h"

extern const report_format sarif_report_format;
extern const report_format junit_report_format;
extern const report_format github_report_format;
extern const report_format html_report_format;
extern const report_format csv_report_format;
extern const report_format portfolio_report_format;
