#pragma once

#include "engine/support/Notice.h"

namespace redoweave::notices {} // namespace redoweave::notices
