#pragma once

#include "engine/model/Stream.h"

#include <QString>

#include <functional>
#include <vector>

class QWidget;

namespace redoweave::ui {

class Workspace;

/// A user's command on one element, such as split, rewind or retire, for the menus and the inspector alike.
struct Task {
    const char* name; ///< Also names the task's QAction and icon.
    QString label;
    const char* keys;
    QString purpose;
    std::function<bool(const Workspace&, const std::string& element)> suits;
    /// Requires that suits() holds. Dialogs open over the widget's window.
    std::function<void(Workspace&, const std::string& element, QWidget*)> run;
};

std::vector<Task> tasks();
Task taskNamed(std::string_view name);

/// Asks the user for an SCN, and rewinds `capture` to send everything after it again.
void askToRewind(Workspace& workspace, const std::string& capture, Scn suggested, QWidget* parent);

} // namespace redoweave::ui
