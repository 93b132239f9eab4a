#include "ui/window/Banner.h"

#include "ui/theme/Wording.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPushButton>
#include <QToolButton>

namespace redoweave::ui {

Banner::Banner(const char* name, bool error) : m_text(paragraph({})), m_offers(row(nullptr, 0, 6)) {
    setLook(this, error ? "banner" : "notice");
    m_text->setObjectName(name);
    QToolButton* dismiss = iconButton("close", Text::tr("Dismiss"));
    connect(dismiss, &QToolButton::clicked, this, [this] { say({}); });
    QBoxLayout* parts = row(this, 4, 8);
    parts->addSpacing(8);
    parts->addWidget(new IconLabel(error ? "failed" : "info", error ? &Colors::error : &Colors::accent, 16));
    parts->addWidget(m_text, 1);
    parts->addLayout(m_offers);
    parts->addWidget(dismiss);
    hide();
}

void Banner::say(const QString& text, const std::vector<Offer>& offers) {
    m_text->setText(text);
    emptyLayout(m_offers);
    for (const Offer& offer : offers) {
        auto* button = new QPushButton(offer.label);
        connect(button, &QPushButton::clicked, this, [this, act = offer.act] {
            say({});
            QMetaObject::invokeMethod(this, act, Qt::QueuedConnection);
        });
        m_offers->addWidget(button);
    }
    setVisible(!text.isEmpty());
}

} // namespace redoweave::ui
