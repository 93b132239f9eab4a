#pragma once

#include "engine/apply/Apply.h"
#include "engine/capture/Capture.h"
#include "engine/features/browse/LogBrowser.h"
#include "engine/features/compare/CompareService.h"
#include "engine/features/history/MetricsHistory.h"
#include "engine/features/retire/Undelivered.h"
#include "engine/queue/Queue.h"

#include <functional>

namespace redoweave {

class QueueBrowser;

/// What the handler of a feature's command may use of the engine that runs it. The maps hold this site's elements by
/// their stored names, and do not change while a handler runs.
struct FeatureContext {
    const Topology& topology;
    std::map<std::string, Capture>& captures;
    std::map<std::string, Queue>& queues;
    std::map<std::string, Apply>& applies; ///< Includes the clients.
    LogBrowser& logBrowser;
    MetricsHistory& history;
    CompareService& comparisons;
    /// Adds the mailboxes of a queue's clients to a browser.
    std::function<void(const std::string& queue, QueueBrowser&)> addMailboxes;
    /// See command::Drain and command::Release.
    std::function<std::vector<Undelivered>(const std::string&node)> drainNode, releaseNode;
};

} // namespace redoweave
