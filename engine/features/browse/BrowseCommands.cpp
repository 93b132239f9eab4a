#include "engine/features/browse/BrowseCommands.h"

#include "engine/base/notices/Messages.h"
#include "engine/base/notices/Replication.h"
#include "engine/features/FeatureContext.h"
#include "engine/features/LookUp.h"
#include "engine/features/browse/QueueBrowser.h"

namespace redoweave::command {

LogPage ReadLog::run(FeatureContext& engine) const {
    OriginLane& lane = lookUp(engine.captures, capture, notices::noSuchCapture).lane();
    return engine.logBrowser.read(lane, from, table, level);
}

QueuePage BrowseQueue::run(FeatureContext& engine) const {
    QueueBrowser browser(lookUp(engine.queues, queue, notices::noSuchQueue), skip, count);
    engine.addMailboxes(queue, browser);
    return browser.page();
}

} // namespace redoweave::command
