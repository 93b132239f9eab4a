#include "tests/app/Shops.h"

#include <fmt/core.h>

namespace redoweave::test {

std::string Shops::topology(const std::string& members) const {
    return fmt::format(R"(# The fleet.
[bus]
url = "tls://127.0.0.1:{}"
operators = ["office"]

[node]
shop = {{ sqlite = "shop.db", site = "{{member}}", members = [{}] }}
all = {{ sqlite = "all.db", site = "office", forward = "none" }}

[capture]
till = {{ node = "shop" }}

[propagation]
up = {{ from = "shop", to = "all" }}

[apply]
books = {{ node = "all", origin_column = "shop" }}
)",
                       m_port, members);
}

} // namespace redoweave::test
