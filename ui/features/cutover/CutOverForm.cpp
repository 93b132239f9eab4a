#include "ui/features/cutover/CutOverForm.h"

#include "engine/spi/Inspector.h"

#include <QPointer>

namespace redoweave::ui {

CutOverForm::CutOverForm(Workspace& workspace, std::string node, QWidget* parent)
    : TaskDialog(workspace, tr("Cut over"), {520, 360}, "cutOverResult", parent), m_node(std::move(node)),
      m_request(workspace.monitor()),
      m_sequences(new TableView("sequences", tr("Sequences"), {{tr("Sequence")}, {tr("Last value"), 160}})),
      m_go(pushButton(tr("Cut over"), [this] { begin(); })) {
    setLook(m_sequences, "boxed");
    m_sequences->setPlaceholder(tr("The sequences that were moved on appear here."));
    QLabel* title = paragraph(tr("Cut over to %1").arg(toQt(m_node)), "title");
    QLabel* advice = paragraph(
        tr("First stop the programs that write to the old database. This then waits until every change has arrived, "
           "and moves the sequences here past those of the origins. None goes back, and replication goes on."));
    column(this, 18, 10, {title, advice, {m_sequences, 1}, formFoot(*this, m_result, m_go)});
}

void CutOverForm::begin() {
    end(tr("Working…"), false);
    m_go->setEnabled(false);
    if (!m_workspace.monitor().isRunning()) {
        advance(false);
        return;
    }
    m_request.ask(command::PlaceBarrier(), [this](const JobResult<std::uint64_t>& barrier) {
        barrier.failure ? end(noticeText(*barrier.failure), true) : await(barrier.value);
    });
}

void CutOverForm::await(std::uint64_t barrier) {
    m_request.ask(command::CheckBarrier{barrier}, [this, barrier](const JobResult<BarrierState>& state) {
        const QString awaited = listText(toQtList(state.value.waitingFor));
        if (state.failure) {
            end(noticeText(*state.failure), true);
        } else if (state.value.passage == BarrierOutcome::Reached) {
            advance(true);
        } else if (state.value.passage == BarrierOutcome::Pending) {
            QTimer::singleShot(100, this, [this, barrier] { await(barrier); });
        } else {
            end(tr("Changes are held up at %1, so nothing was done. Let them pass, and try again.").arg(awaited), true);
        }
    });
}

void CutOverForm::advance(bool caughtUp) {
    using Sequences = std::map<std::string, std::int64_t>;
    m_workspace.checker().slowWorker().post(
        [topology = m_workspace.monitor().topology(), node = m_node] {
            Sequences moved;
            for (const std::string& apply : namesOn(topology.applies, node)) {
                for (const AdvancedSequence& sequence : advanceSequences(topology, *named(topology.applies, apply))) {
                    moved[sequence.name] = sequence.value;
                }
            }
            return moved;
        },
        [form = QPointer(this), caughtUp](const JobResult<Sequences>& outcome) {
            if (!form) {
                return;
            }
            form->m_sequences->setRows(outcome.value, [](const auto& sequence) {
                const auto& [name, last] = sequence;
                return TableRow{toQt(name),
                                {{toQt(name)}, numberCell(QString::number(last), static_cast<double>(last))}};
            });
            const QString done =
                caughtUp ? tr("Caught up, and the sequences are up to date.")
                         : tr("The sequences are up to date. No engine is running, so rows may still be on their way.");
            form->end(outcome.failure ? noticeText(*outcome.failure) : done, outcome.failure.has_value());
        });
}

void CutOverForm::end(const QString& text, bool wrong) {
    m_go->setEnabled(true);
    showResult(text, wrong);
}

} // namespace redoweave::ui
