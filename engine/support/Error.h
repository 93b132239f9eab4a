#pragma once

#include "engine/support/Notice.h"

#include <stdexcept>

namespace redoweave {

/// The one exception type. It is caught at a stage's loop or a command's edge.
class Error : public std::runtime_error {
public:
    explicit Error(Notice notice) : std::runtime_error(describe(notice)), m_notice(std::move(notice)) {}

    [[nodiscard]] const Notice& notice() const { return m_notice; }

private:
    Notice m_notice;
};

/// The notice of an Error, or one that names any other exception.
Notice noticeOf(const std::exception& exception);

} // namespace redoweave
