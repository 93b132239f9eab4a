#include "engine/rules/KeyedHash.h"

#include "engine/base/Bytes.h"
#include "engine/base/SqlText.h"
#include "engine/base/Sqlite.h"
#include "engine/base/notices/Previews.h"
#include "engine/model/CanonicalText.h"
#include "engine/model/ValueText.h"
#include "engine/platform/File.h"
#include "engine/topology/ElementRules.h"

#include <openssl/hmac.h>
#include <openssl/rand.h>

#include <cmath>

namespace redoweave {
namespace {

constexpr std::size_t secretBytes = 32;
constexpr std::size_t idBytes = 8;
constexpr std::size_t hashBytes = 16;
constexpr int feistelRounds = 10;

std::string hmacOf(std::string_view secret, std::string_view message) {
    const std::vector<unsigned char> data(message.begin(), message.end());
    std::array<unsigned char, EVP_MAX_MD_SIZE> digest{};
    unsigned size = 0;
    if (HMAC(EVP_sha256(), secret.data(), static_cast<int>(secret.size()), data.data(), data.size(), digest.data(),
             &size) == nullptr) {
        throw std::bad_alloc();
    }
    return {digest.begin(), digest.begin() + size};
}

std::string idOf(std::string_view secret) {
    return hexOf(hmacOf(secret, "id").substr(0, idBytes));
}

std::uint64_t numberIn(std::string_view digest) {
    std::uint64_t number = 0;
    for (const char byte : digest.substr(0, sizeof number)) {
        number = number << 8U | static_cast<unsigned char>(byte);
    }
    return number;
}

std::filesystem::path keyFolder() {
    const auto variable = [](const char* name) {
        const char* text = std::getenv(name); // NOLINT(concurrency-mt-unsafe)
        return std::filesystem::path(text != nullptr ? text : "");
    };
    const std::filesystem::path settings = variable("XDG_CONFIG_HOME");
    return !variable("REDOWEAVE_KEYS").empty()
               ? variable("REDOWEAVE_KEYS")
               : (settings.empty() ? variable("HOME") / ".config" : settings) / "redoweave" / "keys";
}

} // namespace

std::filesystem::path HashKey::fileOf(const std::string& id) {
    return keyFolder() / (id + ".key");
}

HashKey::HashKey(const std::string& id) {
    if (id.size() != 2 * idBytes || id.find_first_not_of("0123456789abcdef") != std::string::npos) {
        throw Error(
            notices::hashKeyUnnamed(id.size() > 2 * idBytes ? id.substr(0, 4) + "…" : id)); // It may be the secret.
    }
    const std::filesystem::path file = fileOf(id);
    std::error_code missing;
    const std::filesystem::perms permissions = std::filesystem::status(file, missing).permissions();
    if (missing) {
        throw Error(notices::hashKeyMissing(file));
    }
    using std::filesystem::perms;
    if ((permissions & (perms::group_all | perms::others_all)) != perms::none) {
        throw Error(notices::hashKeyOpen(file));
    }
    m_secret = readFile(file).substr(0, 2 * secretBytes);
    if (idOf(m_secret) != id) {
        throw Error(notices::hashKeyWrong(file));
    }
}

std::string HashKey::create() {
    std::array<unsigned char, secretBytes> random{};
    if (RAND_priv_bytes(random.data(), random.size()) != 1) {
        throw std::runtime_error("RAND_priv_bytes");
    }
    const std::string secret = hexOf(std::string(random.begin(), random.end()));
    createPrivateFolder(keyFolder());
    File file(fileOf(idOf(secret)), File::Mode::Create);
    file.write(0, secret + "\n");
    file.sync();
    syncFolder(keyFolder());
    return idOf(secret);
}

std::string HashKey::digest(std::string_view message) const {
    return hmacOf(m_secret, message).substr(0, hashBytes);
}

/// A permutation, so keys stay distinct. A number keeps its sign, and its need of 16, 32 or 64 bits, so it fits its
/// column: a Feistel network shuffles that many bits, again and again until the result is in the number's range.
std::int64_t HashKey::shuffled(std::int64_t number) const {
    auto value = static_cast<std::uint64_t>(number < 0 ? -(number + 1) : number);
    const auto halfOf = [](std::uint64_t each) {
        return each <= INT16_MAX ? 8U : each <= INT32_MAX ? 16U : each <= INT64_MAX ? 32U : 0U;
    };
    const unsigned half = halfOf(value);
    const std::uint64_t mask = (std::uint64_t{1} << half) - 1;
    do {
        for (int round = 0; round < feistelRounds; ++round) {
            const std::uint64_t right = value & mask;
            const std::uint64_t mixed = numberIn(digest(fmt::format("n {} {} {} {}", number < 0, half, round, right)));
            value = right << half | ((value >> half ^ mixed) & mask);
        }
    } while (halfOf(value) != half);
    return number < 0 ? -static_cast<std::int64_t>(value) - 1 : static_cast<std::int64_t>(value);
}

/// 7, 7.0 and '7' join in SQLite, so they give the same number.
Value HashKey::hash(const Value& value, std::string& bytes) const {
    constexpr double exactBelow = 0x1p53;
    switch (value.type) {
    case ValueType::Integer:
        return Value::ofInteger(shuffled(value.integer));
    case ValueType::Real:
        return std::abs(value.real) < exactBelow && std::trunc(value.real) == value.real
                   ? Value::ofInteger(shuffled(static_cast<std::int64_t>(value.real)))
                   : Value::ofInteger(
                         static_cast<std::int64_t>(numberIn(digest(fmt::format("r {}", value.real))) >> 11U));
    case ValueType::Blob:
        return Value::ofBlob(bytes = digest("b " + std::string(value.bytes)));
    case ValueType::Text:
        break;
    default:
        return {};
    }
    if (const auto number = parseNumber<std::int64_t>(value.bytes); number && std::to_string(*number) == value.bytes) {
        return Value::ofText(bytes = std::to_string(shuffled(*number)));
    }
    bytes = hexOf(digest("t " + std::string(value.bytes)));
    if (value.bytes.size() == 36 && canonicalUuid(value)) {
        bytes.insert(20, "-").insert(16, "-").insert(12, "-").insert(8, "-");
    }
    return Value::ofText(bytes);
}

std::string keyedHashOf(const std::string& column, const std::string& id) {
    return fmt::format("keyed_hash({}, '{}')", sql::quoted(column), id);
}

std::vector<std::string> hashKeysIn(const std::string& expression) {
    std::vector<std::string> ids;
    std::vector<bool> calls; // For each open parenthesis, whether it is the function's.
    const std::vector<std::string_view> tokens = sql::tokensOf(expression);
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        if (tokens[i] == "(") {
            calls.push_back(i > 0 && sql::sameName(tokens[i - 1], "keyed_hash"));
        } else if (tokens[i] == ")" && !calls.empty()) {
            if (calls.back() && tokens[i - 2] == "," && tokens[i - 1].starts_with('\'')) {
                appendOnce(ids, sql::unquoted(tokens[i - 1]));
            }
            calls.pop_back();
        }
    }
    return ids;
}

std::vector<std::string> hashKeysIn(const Topology& topology, const std::string& element, const RuleSets& sets) {
    std::vector<std::string> ids;
    const auto search = [&](const std::string& expression) { appendAllOnce(ids, hashKeysIn(expression)); };
    const ElementRules rules = rulesOf(topology, element, sets);
    for (const Rule& rule : concatenated(rules.include.value_or(std::vector<Rule>()), rules.exclude)) {
        search(rule.when);
        search(rule.subset);
        std::ranges::for_each(rule.transform, search, &TransformStep::value);
    }
    return ids;
}

} // namespace redoweave
