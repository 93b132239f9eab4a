#include "ui/canvas/Hint.h"

#include "ui/document/Document.h"
#include "ui/theme/Widgets.h"
#include "ui/theme/Wording.h"

namespace redoweave::ui {

Hint::Hint(const Document& document, QWidget* canvas) : QLabel(canvas), m_document(document) {
    setTextFormat(Qt::PlainText);
    setWordWrap(true);
    setMargin(7);
    setAlignment(Qt::AlignCenter);
    setAttribute(Qt::WA_TransparentForMouseEvents);
    m_expiry.setSingleShot(true);
    m_expiry.setInterval(8000);
    connect(&m_expiry, &QTimer::timeout, this, [this] { showRefusal({}); });
    connect(&document, &Document::changed, this, [this] { showRefusal({}); });
}

void Hint::showRefusal(const QString& why) {
    setLook(this, why.isEmpty() ? "hint" : "refusal");
    setText(why.isEmpty() ? nextStep() : why);
    setVisible(!text().isEmpty());
    place();
    if (!why.isEmpty()) {
        m_expiry.start();
    }
}

void Hint::place() {
    const QSize room = parentWidget()->size();
    const int wide = std::min(fontMetrics().horizontalAdvance(text()) + 48, room.width() - 24);
    const int high = heightForWidth(wide);
    setGeometry((room.width() - wide) / 2, room.height() - high - 14, wide, high);
}

QString Hint::nextStep() const {
    const Topology& topology = m_document.topology();
    if (topology.nodes.size() < 2) {
        return tr("Drag a source and a target from the palette, or drop database files here.");
    }
    if (topology.propagations.empty()) {
        return tr("Drag from the dot on a node's right edge to another node to wire them.");
    }
    for (const NodeSpec& node : topology.nodes) {
        if (node.hasDatabase() && node.address.text.empty()) {
            return (node.address.isFile() ? tr("Double-click %1 to choose its database, or drop the file on it.")
                                          : tr("Double-click %1 to say which server and database it is."))
                .arg(toQt(node.name));
        }
    }
    return topology.file.empty() ? tr("When the wires are in place, press Start.") : QString();
}

} // namespace redoweave::ui
