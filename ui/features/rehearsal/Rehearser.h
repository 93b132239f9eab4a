#pragma once

#include "engine/features/preview/Rehearsal.h"
#include "ui/session/Worker.h"

#include <QTimer>

#include <atomic>

namespace redoweave::ui {

/// Rehearses a draft's rules against those that run, or ran last, on a worker. Call it on the GUI thread.
class Rehearser final : public QObject {
    Q_OBJECT

public:
    Rehearser();
    ~Rehearser() override { ++m_round; }

    /// Starts afresh, unless `version` is the same as last time. A draft with no file has nothing to rehearse.
    void follow(const Topology& draft, const QString& version);

    /// The route with the greatest effect comes first. Empty where no running route's rules are edited.
    [[nodiscard]] const std::vector<Rehearsal>& rehearsals() const { return m_rehearsals; }
    [[nodiscard]] QString summary() const;

signals:
    void updated();

private:
    void start();

    Topology m_draft;
    QString m_version;
    std::vector<Rehearsal> m_rehearsals;
    bool m_outdated = false;
    std::atomic<int> m_round = 0;
    QTimer m_delay;
    Worker m_worker;
};

/// What one route's edit would do to past changes and to the target's rows, in a sentence or two.
QString summaryOf(const Rehearsal& rehearsal);

} // namespace redoweave::ui
