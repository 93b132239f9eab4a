#pragma once

#include "engine/api/Snapshot.h"
#include "ui/theme/Wording.h"

/// Formats the background verification of a target for display.
namespace redoweave::ui {

/// The last verification's result and age.
QString verificationText(const Verification& verification, Time now);

/// The notices for which the engine raises an alert. Empty if verification passed or is off.
std::vector<Notice> verificationAlerts(const ApplyStatus& apply);

/// The status to show when verificationAlerts() is not empty.
StatusMark alertMark(const Verification& verification);

} // namespace redoweave::ui
