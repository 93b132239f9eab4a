#include "ui/window/Banner.h"

#include "ui/theme/Wording.h"

namespace redoweave::ui {

Banner::Banner(const char* name, bool error) : m_text(paragraph({})), m_offers(row(nullptr, 0, 6)) {
    setLook(this, error ? "banner" : "notice");
    m_text->setObjectName(name);
    QToolButton* dismiss = iconButton("close", Text::tr("Dismiss"), {}, [this] { say({}); });
    row(this, 4, 8,
        {Gap{8},
         new IconLabel(error ? "failed" : "info", error ? &Colors::error : &Colors::accent, 16),
         {m_text, 1},
         m_offers,
         dismiss});
    hide();
}

void Banner::say(const QString& text, const std::vector<Offer>& offers) {
    m_text->setText(text);
    emptyLayout(m_offers);
    for (const Offer& offer : offers) {
        m_offers->addWidget(pushButton(offer.label, [this, act = offer.act] {
            say({});
            QMetaObject::invokeMethod(this, act, Qt::QueuedConnection);
        }));
    }
    setVisible(!text.isEmpty());
}

} // namespace redoweave::ui
