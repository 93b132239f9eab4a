#include "ui/session/RuleAlerts.h"

namespace redoweave::ui {

std::map<std::string, std::vector<Notice>> ruleAlertsIn(const Snapshot& snapshot) {
    std::map<std::string, std::vector<Notice>> alerts;
    const auto add = [&](const std::string& element, const std::vector<Notice>& notices) {
        for (const Notice& notice : notices) {
            alerts[element].push_back(notice);
        }
    };
    for (const auto& [name, capture] : snapshot.captures) {
        add(name, capture.alerts);
    }
    for (const auto& [name, apply] : snapshot.applies) {
        for (const auto& [node, origin] : apply.origins) {
            add(name, origin.alerts);
        }
    }
    return alerts;
}

} // namespace redoweave::ui
