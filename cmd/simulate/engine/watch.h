#include "observer.h"
