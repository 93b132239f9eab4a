#include "app/demo/Shop.h"

#include <fmt/core.h>

#include <array>

namespace redoweave::shop {
namespace {

constexpr const char* schema = R"(
CREATE TABLE customers(
    id INTEGER PRIMARY KEY, name TEXT NOT NULL, email TEXT NOT NULL UNIQUE, city TEXT NOT NULL,
    points INTEGER NOT NULL DEFAULT 0);
CREATE TABLE products(
    id INTEGER PRIMARY KEY, name TEXT NOT NULL, price REAL NOT NULL, in_stock INTEGER NOT NULL);
CREATE TABLE orders(
    id INTEGER PRIMARY KEY, customer_id INTEGER NOT NULL REFERENCES customers, placed_at TEXT NOT NULL,
    status TEXT NOT NULL, total REAL);
CREATE TABLE order_lines(
    order_id INTEGER NOT NULL REFERENCES orders, line INTEGER NOT NULL,
    product_id INTEGER NOT NULL REFERENCES products, quantity INTEGER NOT NULL, price REAL NOT NULL,
    PRIMARY KEY (order_id, line));
CREATE INDEX orders_by_status ON orders(status);
)";

constexpr std::array givenNames{"Ada", "Bruno", "Chloé", "Dmitri", "Emeka", "Farah", "Greta", "Haruto", "Inés", "Wei"};
constexpr std::array familyNames{"Almeida",  "Brandt", "Chen", "Dubois", "Haddad",
                                 "Kowalski", "Okafor", "Sato", "Singh"};
constexpr std::array cities{"Lisbon", "Kraków", "Lagos", "Osaka", "São Paulo", "Toronto", "Pune", "杭州", "Malmö"};
constexpr std::array materials{"Oak", "Copper", "Linen", "Slate", "Bamboo", "Enamel", "Walnut", "Stoneware"};
constexpr std::array goods{"tray", "lamp", "bowl", "planter", "clock", "coaster set", "vase", "stool", "frame", "box"};

constexpr std::size_t productCount = materials.size() * goods.size();
constexpr std::size_t customerCount = 600;
constexpr int ordersKept = 2000;

} // namespace

Shop::Shop(const std::filesystem::path& file) : m_database(file, sql::Open::Create) {
    m_database.execute("PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL");
    if (m_database.integer("SELECT count(*) FROM sqlite_schema") == 0) {
        stock();
    }
}

int Shop::trade() {
    m_changed = 0;
    sql::Transaction transaction(m_database);
    doBusiness();
    transaction.commit();
    return std::max(m_changed, 1);
}

void Shop::stock() {
    sql::Transaction transaction(m_database);
    m_database.execute(schema);
    for (const char* material : materials) {
        for (const char* good : goods) {
            write("INSERT INTO products VALUES (NULL, ?, ? + 0.95, ?)", fmt::format("{} {}", material, good),
                  5 + below(90), 50 + below(200));
        }
    }
    for (std::size_t i = 0; i < customerCount; ++i) {
        addCustomer();
    }
    for (int i = 0; i < 3 * ordersKept; ++i) {
        doBusiness();
    }
    transaction.commit();
}

void Shop::doBusiness() {
    const std::size_t dice = below(100);
    if (dice < 30) {
        takeOrder();
    } else if (dice < 61) {
        advanceOrder("placed", "paid");
    } else if (dice < 93) {
        advanceOrder("paid", "shipped");
    } else if (dice < 96) {
        write("UPDATE products SET in_stock = in_stock + 200 WHERE in_stock < 40");
    } else if (dice < 98) {
        write("UPDATE products SET price = ? + 0.95 WHERE id = ?", 5 + below(90), 1 + below(productCount));
    } else {
        write("UPDATE customers SET city = ? WHERE id = ?", cities.at(below(cities.size())), 1 + below(customerCount));
    }
}

void Shop::addCustomer() {
    const char* given = givenNames.at(below(givenNames.size()));
    const char* family = familyNames.at(below(familyNames.size()));
    write("INSERT INTO customers(name, email, city) "
          "SELECT ?1 || ' ' || ?2, lower(?2) || (coalesce(max(id), 0) + 1) || '@example.com', ?3 FROM customers",
          given, family, cities.at(below(cities.size())));
}

void Shop::takeOrder() {
    const std::size_t customer = 1 + below(customerCount);
    write("INSERT INTO orders VALUES (NULL, ?, datetime('now'), 'placed', NULL)", customer);
    const std::int64_t order = m_database.integer("SELECT last_insert_rowid()");
    for (std::size_t line = 1 + below(4); line > 0; --line) {
        const std::size_t product = 1 + below(productCount);
        const std::size_t quantity = 1 + below(3);
        write("INSERT INTO order_lines SELECT ?, ?, id, ?, price FROM products WHERE id = ?", order, line, quantity,
              product);
        write("UPDATE products SET in_stock = in_stock - ? WHERE id = ?", quantity, product);
    }
    write("UPDATE orders SET total = (SELECT round(sum(quantity * price), 2) FROM order_lines WHERE order_id = ?1) "
          "WHERE id = ?1",
          order);
    write("UPDATE customers SET points = points + 10 WHERE id = ?", customer);
    write("DELETE FROM order_lines WHERE order_id <= ?", order - ordersKept);
    write("DELETE FROM orders WHERE id <= ?", order - ordersKept);
}

void Shop::advanceOrder(const char* from, const char* to) {
    write("UPDATE orders SET status = ? WHERE id = (SELECT min(id) FROM orders WHERE status = ?)", to, from);
}

std::size_t Shop::below(std::size_t bound) {
    sql::Statement& random = m_database.cached("SELECT (random() & 0x7fffffff) % ?").with(bound);
    random.step();
    const std::size_t number = random.count(0);
    random.reset();
    return number;
}

} // namespace redoweave::shop
