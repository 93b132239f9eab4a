#pragma once

#include "engine/base/Notice.h"

#include <stdexcept>

namespace redoweave {

/// The project's only exception type, which carries a Notice. It is caught in a stage's loop or where a command runs.
class Error : public std::runtime_error {
public:
    explicit Error(Notice notice) : std::runtime_error(describe(notice)), m_notice(std::move(notice)) {}

    [[nodiscard]] const Notice& notice() const { return m_notice; }

private:
    Notice m_notice;
};

/// The notice that an Error carries. Any other exception is converted to a notice with its message.
Notice noticeOf(const std::exception& exception);

} // namespace redoweave
