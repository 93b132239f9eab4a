#pragma once

#include <string>

class QWidget;

/// The inspector's pages. Each follows the workspace by itself, for as long as the elements keep their names.
namespace redoweave::ui {

class Form;
class Workspace;

void addNodeSettings(Form& form, const std::string& node);
void addWireSettings(Form& form, const std::string& propagation);

void addNodeStatus(Form& form, const std::string& node);
void addWireStatus(Form& form, const std::string& propagation);
/// For when nothing is selected.
void addOverview(Form& form);

/// A database's real tables. For a target, also those that reach it, with a checklist for their substitute keys.
QWidget* tablesPage(Workspace& workspace, const std::string& node);

} // namespace redoweave::ui
