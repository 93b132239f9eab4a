#pragma once

#include "engine/model/Stream.h"

#include <QString>

#include <functional>
#include <vector>

class QWidget;

namespace redoweave::ui {

class Workspace;

/// Something to do with one element. The menu bar, the canvas's menu and the inspector all offer the same ones.
struct Task {
    const char* name; ///< Of its action and its icon.
    QString label;
    const char* keys;
    QString purpose;
    std::function<bool(const Workspace&, const std::string& element)> suits;
    /// Any question is asked over the widget's window.
    std::function<void(Workspace&, const std::string& element, QWidget*)> run;
};

std::vector<Task> tasks();
Task taskNamed(std::string_view name);

/// Asks after which SCN a capture is to send again, and has it do so.
void askToRewind(Workspace& workspace, const std::string& capture, Scn suggested, QWidget* parent);

} // namespace redoweave::ui
