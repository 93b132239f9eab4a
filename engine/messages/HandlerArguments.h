#pragma once

#include "engine/model/Lcr.h"

namespace redoweave {

/// Supplies the values of a handler's SQL parameters, such as :new_id or :origin, for one LCR or message. The
/// constructor's arguments must outlive this object, and the object its results. For one thread at a time.
class HandlerArguments {
public:
    HandlerArguments(const Lcr& lcr, const TransactionHeader& transaction, const std::string& origin)
        : m_lcr(lcr), m_transaction(transaction), m_origin(origin) {}

    /// A row that the change does not have is all NULL, and so is a column that a user's LCR leaves out. Throws Error
    /// for an unknown name, and for a captured value that was not logged.
    Value valueOf(const std::string& parameter);
    [[nodiscard]] ValueForm formOf(const std::string& parameter) const;

private:
    [[nodiscard]] Value columnValue(const RowChange& change, const std::string& parameter) const;

    const Lcr& m_lcr;
    const TransactionHeader& m_transaction;
    const std::string& m_origin;
    std::string m_bytes;
};

} // namespace redoweave
