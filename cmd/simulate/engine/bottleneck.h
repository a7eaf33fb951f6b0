#include "mca_bottleneck.h"
