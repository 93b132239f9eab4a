#include "ui/session/SiteStates.h"

#include "engine/topology/Sites.h"
#include "ui/session/Diagnosis.h"
#include "ui/session/Workspace.h"

namespace redoweave::ui {
namespace {

QString unreachableText(const SiteStatus& site) {
    return Text::tr("Unreachable since %1").arg(clockText(site.since));
}

StatusMark markOfSite(const Snapshot& snapshot, const SiteStatus& site) {
    if (site.local) {
        return site.trouble       ? StatusMark{Text::tr("This machine, in trouble"), "warning", &Colors::warning}
               : snapshot.running ? StatusMark{Text::tr("This machine"), "running", &Colors::good}
                                  : StatusMark{Text::tr("This machine"), "stopped"};
    }
    if (!snapshot.running) {
        return {};
    }
    return site.reachable ? StatusMark{Text::tr("Reachable"), "running", &Colors::good}
                          : StatusMark{unreachableText(site), "warning", &Colors::warning};
}

} // namespace

std::vector<std::string> sitesWrittenAs(const Topology& topology, const std::string& site) {
    return sitesOf({.nodes = allWhere(topology.nodes, [&](const NodeSpec& node) { return node.site == site; })});
}

QString SiteStates::text() const {
    QStringList lines{mark.word};
    if (!revisions.isEmpty()) {
        lines << Text::tr("Revision %1").arg(listText(revisions));
    }
    if (!outOfStep.isEmpty()) {
        lines << Text::tr("Not at this machine's revision: %1").arg(listText(outOfStep));
    }
    constexpr qsizetype mostDetails = 6;
    lines << details.mid(0, mostDetails);
    if (details.size() > mostDetails) {
        lines << Text::tr("And %1 more.").arg(details.size() - mostDetails);
    }
    return lines.join('\n').trimmed();
}

SiteStates statesOf(const Snapshot& snapshot, const std::vector<std::string>& sites) {
    const auto own = std::ranges::find_if(snapshot.sites, [](const auto& entry) { return entry.second.local; });
    SiteStates states;
    std::size_t reachable = 0;
    for (const std::string& name : sites) {
        const SiteStatus* site = statusIn(snapshot.sites, name);
        if (site == nullptr) {
            continue;
        }
        states.mark = markOfSite(snapshot, *site);
        reachable += site->reachable ? 1 : 0;
        const QString lead = sites.size() > 1 ? toQt(name) + ": " : QString();
        if (snapshot.running && !site->reachable) {
            states.unreachable << toQt(name);
            states.details << (sites.size() > 1 ? QStringList{lead + unreachableText(*site)} : QStringList());
        }
        if (site->trouble && site->trouble->code != "site_silent") {
            states.details << lead + noticeText(*site->trouble);
        }
        if (!site->revision.empty()) {
            states.revisions << toQt(site->revision);
            if (own != snapshot.sites.end() && own->second.revision != site->revision) {
                states.outOfStep << toQt(name);
            }
        }
    }
    states.revisions.removeDuplicates();
    if (sites.size() > 1 && !states.unreachable.isEmpty()) {
        states.mark = {Text::tr("%1 of %2 unreachable").arg(states.unreachable.size()).arg(sites.size()), "warning",
                       &Colors::warning};
    } else if (sites.size() > 1) {
        states.mark = reachable > 0 ? StatusMark{Text::tr("%1 reachable").arg(reachable), "running", &Colors::good}
                                    : StatusMark();
    }
    return states;
}

} // namespace redoweave::ui
