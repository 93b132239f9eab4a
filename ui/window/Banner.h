#pragma once

#include "ui/theme/Widgets.h"

namespace redoweave::ui {

/// A strip across the window with a message and what can be done about it. It never blocks the work below it.
class Banner final : public QFrame {
public:
    Banner(const char* name, bool error);

    /// An empty text takes it away, and so does choosing an offer.
    void say(const QString& text, const std::vector<Offer>& offers = {});

private:
    QLabel* m_text;
    QBoxLayout* m_offers;
};

} // namespace redoweave::ui
