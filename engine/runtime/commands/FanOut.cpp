#include "engine/runtime/commands/FanOut.h"

#include "engine/base/Error.h"
#include "engine/base/notices/Groups.h"
#include "engine/base/notices/Sites.h"
#include "engine/runtime/commands/Commands.h"
#include "engine/topology/Spelling.h"

#include <atomic>
#include <thread>

namespace redoweave {
namespace {

/// Members run in parallel, since each site takes a moment to confirm and an unreachable one takes longer.
constexpr std::size_t mostAtOnce = 48;

Command withSubject(const Command& command, const std::string& subject) {
    return visitCommand<Command>(command, [&]<typename C>(C copy) {
        if constexpr (C::spec.route.fansOut) {
            copy.*C::subject = subject;
        }
        return Command(std::move(copy));
    });
}

} // namespace

bool executeForMembers(Client& client, const Groups& groups, const Command& command) {
    const std::string element = subjectOf(command);
    if (!command.route().fansOut || !groups.contains(element)) {
        return false;
    }
    const std::vector<std::string>& members = groups.at(element);
    std::vector<std::optional<Notice>> failures(members.size());
    std::atomic<std::size_t> next = 0;
    const auto work = [&] {
        for (std::size_t i = next++; i < members.size(); i = next++) {
            try {
                client.execute(withSubject(command, memberName(element, members[i])));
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
    return away.empty() ? true : throw Error(notices::membersAway(element, joined(away)));
}

} // namespace redoweave
