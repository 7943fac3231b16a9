/* The data behind a cause's picture of pass and fail over size. page/pictures.js draws it. */
#ifndef SEAM_REPORTS_PICTURE_H
#define SEAM_REPORTS_PICTURE_H

#include "reports/run.h"

/* Each takes cases that ran, of which at least one failed, and adds to the object `picture`. */

/* Adds "close" and "whole": bars over whichever measure of size best parts pass from fail. */
void report_picture_strips(json_t *picture, const GPtrArray *cases);

/* Adds "close_map" and "whole_map", over the last two extents, if every failure has two. */
void report_picture_maps(json_t *picture, const GPtrArray *cases);

#endif
