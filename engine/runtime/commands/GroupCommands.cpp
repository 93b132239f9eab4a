#include "engine/runtime/commands/GroupCommands.h"

#include "engine/base/Error.h"
#include "engine/base/notices/Groups.h"
#include "engine/base/notices/Sites.h"
#include "engine/topology/Spelling.h"

#include <atomic>
#include <thread>

namespace redoweave {
namespace {

/// Members run in parallel, since each site takes a moment to confirm and an unreachable one takes longer.
constexpr std::size_t mostAtOnce = 48;

template <typename C>
bool executeAs(Client& client, const Groups& groups, const Command& command, std::string C::*element) {
    const C* whole = std::get_if<C>(&command);
    if (whole == nullptr || !groups.contains(whole->*element)) {
        return false;
    }
    const std::vector<std::string>& members = groups.at(whole->*element);
    std::vector<std::optional<Notice>> failures(members.size());
    std::atomic<std::size_t> next = 0;
    const auto work = [&] {
        for (std::size_t i = next++; i < members.size(); i = next++) {
            try {
                C one = *whole;
                one.*element = memberName(whole->*element, members[i]);
                client.execute(one);
            } catch (const std::exception& exception) {
                failures[i] = noticeOf(exception);
            }
        }
    };
    std::vector<std::jthread> workers(std::min(members.size(), mostAtOnce));
    std::generate(workers.begin(), workers.end(), [&] { return std::jthread(work); });
    workers.clear();

    std::vector<std::string> away;
    for (std::size_t i = 0; i < members.size(); ++i) {
        if (const std::optional<Notice>& failure = failures[i]) {
            if (!notices::siteDidNotAnswer.matches(*failure) && !notices::onOtherSite.matches(*failure)) {
                throw Error(*failure);
            }
            away.push_back(members[i]);
        }
    }
    return away.empty() ? true : throw Error(notices::membersAway(whole->*element, joined(away)));
}

} // namespace

bool executeForMembers(Client& client, const Groups& groups, const Command& command) {
    return executeAs(client, groups, command, &command::SetEnabled::element) ||
           executeAs(client, groups, command, &command::SetSplit::propagation) ||
           executeAs(client, groups, command, &command::RequestCopy::apply);
}

} // namespace redoweave
