/* Detects what this kernel offers the executor, by trying each feature. */
#pragma once

/* Returns enum wire_features. */
unsigned features_detect(void);
