#pragma once

#include "engine/features/retire/Retirement.h"
#include "ui/features/TaskDialog.h"
#include "ui/session/Worker.h"

#include <memory>

namespace redoweave::ui {

/// The Retire dialog: waits until a node has drained, then has every site remove it. The Retirement runs on the
/// dialog's own Worker. It deletes itself when closed, which ends the wait. The Workspace must outlive it.
class RetireForm final : public TaskDialog {
    Q_OBJECT

public:
    RetireForm(Workspace& workspace, std::string node, QWidget* parent);

private:
    void offerMembers();
    void begin();
    /// Runs a step of the Retirement on the worker, and passes its result to `done` unless it fails.
    template <typename Step, typename Done>
    void run(const Step& step, Done done);
    void await();
    void release();
    void list(const std::vector<Undelivered>& held);
    void fail(const Notice& notice);

    std::string m_node;
    QComboBox* m_member; ///< Shown for a group.
    TableView* m_left;
    QPushButton* m_go;
    QPushButton* m_giveUp;
    bool m_givingUp = false;
    std::shared_ptr<Retirement> m_retirement; ///< Only the worker changes it.
    Worker m_worker;
};

} // namespace redoweave::ui
