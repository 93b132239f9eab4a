#include "engine/topology/Groups.h"

#include "engine/base/SqlText.h"
#include "engine/base/notices/Groups.h"
#include "engine/base/notices/Topology.h"
#include "engine/features/check/CheckParts.h"
#include "engine/topology/file/TopologyKeys.h"

#include <set>

namespace redoweave::check {
namespace {

bool isMemberName(const std::string& name) {
    return !name.empty() && std::ranges::all_of(name, [](char c) {
        const auto byte = static_cast<unsigned char>(c);
        return byte >= 0x80 || std::isalnum(byte) != 0 || c == '_' || c == '-';
    });
}

void checkMembers(const NodeSpec& node, Problems& found) {
    std::set<std::string> seen;
    for (std::size_t i = 0; i < node.members.size(); ++i) {
        const Location place = Location{node.name, "members"}.at(i);
        if (!isMemberName(node.members[i])) {
            place.report(notices::memberNameWrong(node.members[i]), found);
        } else if (!seen.insert(sql::folded(node.members[i])).second) {
            place.report(notices::memberTwice(node.members[i]), found);
        }
    }
    const auto refuse = [&](const char* key, const std::string& text) {
        if (node.members.empty() && hasPlaceholder(text)) {
            Location{node.name, key}.report(notices::noMembers(node.name), found);
        }
    };
    for (const Address& address : node.addresses()) {
        refuse(address.kind.c_str(), address.text);
    }
    refuse("site", node.site);
    for (const auto& [name, folder] : node.directories) {
        refuse("directories", folder);
    }
}

void checkPairing(const PropagationSpec& wire, const Groups& groups, Problems& found) {
    if (!groups.contains(wire.from) || !groups.contains(wire.to)) {
        return;
    }
    for (const auto& [one, other] : {std::pair(wire.from, wire.to), std::pair(wire.to, wire.from)}) {
        for (const std::string& member : groups.at(one)) {
            if (!contains(groups.at(other), member)) {
                Location{wire.name, "to"}.report(notices::membersDiffer(wire.from, wire.to, member), found);
            }
        }
    }
}

} // namespace

void checkGroups(const Topology& written, Problems& found) {
    const Groups groups = groupsOf(written);
    // Once expanded, a group's element and another of its name would no longer meet.
    std::set<std::string> seen;
    keys::eachSection(written, [&](const char* /*kind*/, const auto& elements) {
        for (const auto& element : elements) {
            if (groups.contains(element.name) && !seen.insert(element.name).second) {
                Location{element.name}.report(notices::duplicateName(element.name), found);
            }
        }
    });
    for (const NodeSpec& node : written.nodes) {
        checkMembers(node, found);
    }
    for (const PropagationSpec& wire : written.propagations) {
        checkPairing(wire, groups, found);
    }
    forEachRuledElement(written, [&](const std::string& element, const RuleSets& sets) {
        for (const auto& [key, list] : {std::pair{"include", &sets.include}, std::pair{"exclude", &sets.exclude}}) {
            if (!groups.contains(element) && hasPlaceholder(written, *list)) {
                Location{element, key}.report(notices::placeholderIsText(element), found);
            }
        }
    });
}

} // namespace redoweave::check
