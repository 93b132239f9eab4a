<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN">
<context>
    <name>Engine</name>
    <message>
        <source>NATS servers with JetStream, with commas between, such as tls://bus.example:4222.</source>
        <translation>启用了 JetStream 的 NATS 服务器，以逗号分隔，例如 tls://bus.example:4222。</translation>
    </message>
    <message>
        <source>&quot;%1&quot; needs something that its back end does not offer.</source>
        <translation>“%1”需要其后端未提供的功能。</translation>
    </message>
    <message>
        <source>Use another kind of database, or a build that has the back end.</source>
        <translation>请改用其他类型的数据库，或使用包含该后端的构建。</translation>
    </message>
    <message>
        <source>Another engine is already running %1.</source>
        <translation>已有另一个引擎在运行 %1。</translation>
    </message>
    <message>
        <source>Use that one, or stop it first.</source>
        <translation>请使用那个引擎，或先将它停止。</translation>
    </message>
    <message>
        <source>The engine that was running %1 has stopped.</source>
        <translation>运行 %1 的引擎已停止。</translation>
    </message>
    <message>
        <source>Start it again.</source>
        <translation>请重新启动它。</translation>
    </message>
    <message>
        <source>The engine that runs %1 does not answer.</source>
        <translation>运行 %1 的引擎没有响应。</translation>
    </message>
    <message>
        <source>If its process is suspended, let it continue; otherwise end it and start it again.</source>
        <translation>如果其进程已被挂起，请让它继续；否则请结束该进程并重新启动。</translation>
    </message>
    <message>
        <source>A message on the control socket could not be understood.</source>
        <translation>无法解析控制套接字上的消息。</translation>
    </message>
    <message>
        <source>Use the same release of Redoweave for the engine and its clients.</source>
        <translation>引擎及其客户端请使用同一版本的 Redoweave。</translation>
    </message>
    <message>
        <source>The work was interrupted.</source>
        <translation>操作已中断。</translation>
    </message>
    <message>
        <source>These have a switch: %2.</source>
        <translation>带开关的元素有：%2。</translation>
    </message>
    <message>
        <source>No apply is named &quot;%1&quot;.</source>
        <translation>没有名为“%1”的应用。</translation>
    </message>
    <message>
        <source>The applies are: %2.</source>
        <translation>现有的应用：%2。</translation>
    </message>
    <message>
        <source>No capture is named &quot;%1&quot;.</source>
        <translation>没有名为“%1”的捕获。</translation>
    </message>
    <message>
        <source>The captures are: %2.</source>
        <translation>现有的捕获：%2。</translation>
    </message>
    <message>
        <source>No error has the id &quot;%1&quot;.</source>
        <translation>没有编号为“%1”的错误。</translation>
    </message>
    <message>
        <source>List the errors to see their ids.</source>
        <translation>请列出错误以查看其编号。</translation>
    </message>
    <message>
        <source>The engine that was being waited for no longer runs.</source>
        <translation>正在等待的引擎已不再运行。</translation>
    </message>
    <message>
        <source>Start it and wait again.</source>
        <translation>请启动它，然后重新等待。</translation>
    </message>
    <message>
        <source>Queue &quot;%1&quot; is full.</source>
        <translation>队列“%1”已满。</translation>
    </message>
    <message>
        <source>Let its destinations take their backlog, or raise its max_size.</source>
        <translation>请让它的目的地取走积压，或调高其 max_size。</translation>
    </message>
    <message>
        <source>Page %2 of %1 is damaged.</source>
        <translation>%1 的第 %2 页已损坏。</translation>
    </message>
    <message>
        <source>Run PRAGMA integrity_check on it, then repair it or restore it from a backup.</source>
        <translation>请对它运行 PRAGMA integrity_check，然后修复或从备份还原。</translation>
    </message>
    <message>
        <source>The write-ahead log of %1 cannot be followed at the moment.</source>
        <translation>暂时无法跟踪 %1 的预写日志。</translation>
    </message>
    <message>
        <source>Capture tries again, and catches up on what it missed.</source>
        <translation>捕获会重试，并追补遗漏的变更。</translation>
    </message>
    <message>
        <source>The definition of table &quot;%1&quot; cannot be understood: %2.</source>
        <translation>无法解析表“%1”的定义：%2。</translation>
    </message>
    <message>
        <source>Use a SQLite library as new as the application&apos;s.</source>
        <translation>请使用不低于应用程序所用版本的 SQLite 库。</translation>
    </message>
    <message>
        <source>Resume the capture, with or without the deletes.</source>
        <translation>请恢复该捕获，可选择是否包含删除。</translation>
    </message>
    <message>
        <source>Capture &quot;%1&quot; holds no catch-up.</source>
        <translation>捕获“%1”没有暂扣的追补。</translation>
    </message>
    <message>
        <source>A copy of table &quot;%1&quot; was asked for, but this source has no such table.</source>
        <translation>请求了表“%1”的副本，但此源没有这张表。</translation>
    </message>
    <message>
        <source>The state of origin &quot;%1&quot; was lost or replaced, so changes may be missing here.</source>
        <translation>起源“%1”的状态已丢失或被替换，此处可能缺少变更。</translation>
    </message>
    <message>
        <source>The state of origin &quot;%1&quot; is older than what has been applied here.</source>
        <translation>起源“%1”的状态比此处已应用的内容更旧。</translation>
    </message>
    <message>
        <source>This database needs changes from &quot;%1&quot; after SCN %2, which are no longer kept.</source>
        <translation>此数据库需要“%1”在 SCN %2 之后的变更，但这些变更已不再保留。</translation>
    </message>
    <message>
        <source>Table &quot;%1&quot; has no row with %2.</source>
        <translation>表“%1”中没有满足 %2 的行。</translation>
    </message>
    <message>
        <source>Put the row back and retry the error, or delete the error to pass over its transaction.</source>
        <translation>请补回该行并重试此错误，或删除此错误以跳过其事务。</translation>
    </message>
    <message>
        <source>In table &quot;%1&quot;, the row with %2 differs from the origin&apos;s.</source>
        <translation>表“%1”中满足 %2 的行与起源不一致。</translation>
    </message>
    <message>
        <source>Mend the row and retry the error, or delete the error to pass over its transaction.</source>
        <translation>请修正该行并重试此错误，或删除此错误以跳过其事务。</translation>
    </message>
    <message>
        <source>In table &quot;%1&quot;, the row with %2 has a unique value that another row holds.</source>
        <translation>表“%1”中满足 %2 的行，其唯一值已被另一行占用。</translation>
    </message>
    <message>
        <source>Remove or change that row and retry the error, or delete the error to pass over its transaction.</source>
        <translation>请删除或修改那一行并重试此错误，或删除此错误以跳过其事务。</translation>
    </message>
    <message>
        <source>Several rows of table &quot;%1&quot; have %2.</source>
        <translation>表“%1”中有多行满足 %2。</translation>
    </message>
    <message>
        <source>Name a substitute key or set allow_duplicate_rows, then retry the error.</source>
        <translation>请指定替代键或设置 allow_duplicate_rows，然后重试此错误。</translation>
    </message>
    <message>
        <source>The changes to table &quot;%1&quot; carry no value for its substitute key column &quot;%2&quot;.</source>
        <translation>表“%1”的变更不含其替代键列“%2”的值。</translation>
    </message>
    <message>
        <source>Correct the key, or set supplemental_logging to &quot;all&quot;.</source>
        <translation>请更正该键，或将 supplemental_logging 设为 &quot;all&quot;。</translation>
    </message>
    <message>
        <source>The target refused a change to &quot;%1&quot;: %2.</source>
        <translation>目标拒绝了对“%1”的变更：%2。</translation>
    </message>
    <message>
        <source>Mend the target and retry the error, or delete the error to pass over its transaction.</source>
        <translation>请修正目标并重试此错误，或删除此错误以跳过其事务。</translation>
    </message>
    <message>
        <source>Origin &quot;%2&quot; dropped, renamed or cut down table &quot;%1&quot;, which &quot;%3&quot; also fills.</source>
        <translation>起源“%2”删除、重命名或削减了表“%1”，而“%3”也向该表写入。</translation>
    </message>
    <message>
        <source>Make the change at the target yourself if you want it, then delete the error.</source>
        <translation>如确有需要，请自行在目标上执行该变更，然后删除此错误。</translation>
    </message>
    <message>
        <source>The target has no table &quot;%1&quot;.</source>
        <translation>目标中没有表“%1”。</translation>
    </message>
    <message>
        <source>Create it and retry the error, or delete the error and ask for a copy of the table.</source>
        <translation>请创建该表并重试此错误，或删除此错误并请求拷贝该表。</translation>
    </message>
    <message>
        <source>The target&apos;s table &quot;%1&quot; has no column &quot;%2&quot;.</source>
        <translation>目标的表“%1”没有列“%2”。</translation>
    </message>
    <message>
        <source>Add the column and retry the error.</source>
        <translation>请添加该列并重试此错误。</translation>
    </message>
    <message>
        <source>The _redoweave tables of %1 were changed or are damaged.</source>
        <translation>%1 中的 _redoweave 表已被改动或已损坏。</translation>
    </message>
    <message>
        <source>Drop all of them, and the apply begins again with a copy.</source>
        <translation>请将它们全部删除，应用会从拷贝重新开始。</translation>
    </message>
    <message>
        <source>%1, which keeps the switches, is damaged.</source>
        <translation>保存开关状态的 %1 已损坏。</translation>
    </message>
    <message>
        <source>Delete it, and every switch starts as the topology file says.</source>
        <translation>请删除它，各开关将恢复为拓扑文件中的设定。</translation>
    </message>
    <message>
        <source>Something unexpected went wrong: %1.</source>
        <translation>发生了意外错误：%1。</translation>
    </message>
    <message>
        <source>Start again, and report it if it comes back.</source>
        <translation>请重新启动；若再次出现，请报告此问题。</translation>
    </message>
    <message>
        <source>Cannot use %1: %2.</source>
        <translation>无法使用 %1：%2。</translation>
    </message>
    <message>
        <source>Check that it exists, its permissions and its disk.</source>
        <translation>请检查它是否存在，以及其权限和所在磁盘。</translation>
    </message>
    <message>
        <source>There is no room left to write %1.</source>
        <translation>没有足够的空间写入 %1。</translation>
    </message>
    <message>
        <source>Free some space; the work then goes on by itself.</source>
        <translation>请释放一些空间，之后会自动继续。</translation>
    </message>
    <message>
        <source>Another program has locked %1.</source>
        <translation>另一个程序锁定了 %1。</translation>
    </message>
    <message>
        <source>End its transaction or close it; the work then goes on by itself.</source>
        <translation>请结束其事务或将其关闭，之后会自动继续。</translation>
    </message>
    <message>
        <source>%1 is read-only.</source>
        <translation>%1 是只读的。</translation>
    </message>
    <message>
        <source>Allow writing to the file and its folder.</source>
        <translation>请允许写入该文件及其所在文件夹。</translation>
    </message>
    <message>
        <source>%1 is not a SQLite database, or it is encrypted.</source>
        <translation>%1 不是 SQLite 数据库，或者已加密。</translation>
    </message>
    <message>
        <source>Choose a plain SQLite file; an encrypted one has to be decrypted first.</source>
        <translation>请选择普通的 SQLite 文件；加密的文件须先解密。</translation>
    </message>
    <message>
        <source>%1 is damaged: %2.</source>
        <translation>%1 已损坏：%2。</translation>
    </message>
    <message>
        <source>Repair it or restore it from a backup.</source>
        <translation>请修复它，或从备份还原。</translation>
    </message>
    <message>
        <source>SQLite refused a statement on %1: %2.</source>
        <translation>SQLite 拒绝在 %1 上执行语句：%2。</translation>
    </message>
    <message>
        <source>The stored state in %1 is damaged.</source>
        <translation>%1 中保存的状态已损坏。</translation>
    </message>
    <message>
        <source>Stop the engine and remove that node&apos;s state folder. If the node is a source, ask for a new copy at its targets afterwards.</source>
        <translation>请停止引擎并删除该节点的状态文件夹。如果该节点是源，之后请在其目标上重新拷贝。</translation>
    </message>
    <message>
        <source>A stored or received record cannot be read.</source>
        <translation>无法读取一条已保存或收到的记录。</translation>
    </message>
    <message>
        <source>Ask for a new copy at the targets that it was meant for.</source>
        <translation>请在它本应送达的目标上重新拷贝。</translation>
    </message>
    <message>
        <source>%1 has format %2, and this release of Redoweave reads up to format %3.</source>
        <translation>%1 的格式版本为 %2，而此版本的 Redoweave 最高只能读取 %3。</translation>
    </message>
    <message>
        <source>Upgrade Redoweave.</source>
        <translation>请升级 Redoweave。</translation>
    </message>
    <message>
        <source>There is no topology file %1.</source>
        <translation>拓扑文件 %1 不存在。</translation>
    </message>
    <message>
        <source>Check the path, or draw a topology in the window and save it.</source>
        <translation>请检查路径，或在窗口中绘制拓扑并保存。</translation>
    </message>
    <message>
        <source>%1 is not a topology file.</source>
        <translation>%1 不是拓扑文件。</translation>
    </message>
    <message>
        <source>Choose the .toml file that describes the nodes, not a database or a folder.</source>
        <translation>请选择描述节点的 .toml 文件，而不是数据库或文件夹。</translation>
    </message>
    <message>
        <source>This line is not UTF-8 text.</source>
        <translation>此行不是 UTF-8 文本。</translation>
    </message>
    <message>
        <source>Save the file again with the encoding UTF-8.</source>
        <translation>请用 UTF-8 编码重新保存该文件。</translation>
    </message>
    <message>
        <source>This line is not valid TOML: `%1`.</source>
        <translation>此行不是有效的 TOML：`%1`。</translation>
    </message>
    <message>
        <source>Write a header as [node.name] and a key as key = &quot;value&quot;. Text needs straight quotes, and so does a name with anything but a-z, A-Z, digits, _ and -.</source>
        <translation>节标题写作 [node.name]，键写作 key = &quot;value&quot;。文本要用半角直引号括起；名称若含 a-z、A-Z、数字、_ 和 - 以外的字符，也要如此。</translation>
    </message>
    <message>
        <source>This line is not valid TOML, where a backslash in double quotes begins an escape: `%1`.</source>
        <translation>此行不是有效的 TOML，双引号内的反斜杠表示转义：`%1`。</translation>
    </message>
    <message>
        <source>Write a path with forward slashes, as in &quot;data/shop.db&quot;, and other backslashes twice.</source>
        <translation>路径请用正斜杠，如 &quot;data/shop.db&quot;；其他反斜杠请写两次。</translation>
    </message>
    <message>
        <source>This line has a no-break or wide space, as text from a web page often does: `%1`.</source>
        <translation>此行含有不换行空格或全角空格，从网页复制的文本常会如此：`%1`。</translation>
    </message>
    <message>
        <source>Type its spaces again.</source>
        <translation>请重新输入其中的空格。</translation>
    </message>
    <message>
        <source>This is defined a second time: `%1`.</source>
        <translation>此项被重复定义：`%1`。</translation>
    </message>
    <message>
        <source>Remove or rename one of the two.</source>
        <translation>请删除或重命名其中一个。</translation>
    </message>
    <message>
        <source>This %1 has no name.</source>
        <translation>此 %1 没有名称。</translation>
    </message>
    <message>
        <source>Put its keys under a header such as [%1.my_name], in single brackets.</source>
        <translation>请把它的键放在形如 [%1.my_name] 的节标题下，只用一层方括号。</translation>
    </message>
    <message>
        <source>The key or section &quot;%1&quot; is not known.</source>
        <translation>无法识别键或节“%1”。</translation>
    </message>
    <message>
        <source>Did you mean &quot;%2&quot;?</source>
        <translation>是否想写“%2”？</translation>
    </message>
    <message>
        <source>Remove it, or use one of: %2.</source>
        <translation>请删除它，或改用以下之一：%2。</translation>
    </message>
    <message>
        <source>&quot;%1&quot; cannot be %2.</source>
        <translation>“%1”不能为 %2。</translation>
    </message>
    <message>
        <source>Use one of: %3.</source>
        <translation>请使用以下之一：%3。</translation>
    </message>
    <message>
        <source>&quot;%1&quot; takes text, not %2.</source>
        <translation>“%1”应为文本，而不是 %2。</translation>
    </message>
    <message>
        <source>Write it in double quotes.</source>
        <translation>请用半角双引号括起。</translation>
    </message>
    <message>
        <source>&quot;%1&quot; takes a size, not %2.</source>
        <translation>“%1”应为大小，而不是 %2。</translation>
    </message>
    <message>
        <source>Write a number and B, KB, MB, GB or TB in quotes, as in &quot;64MB&quot;.</source>
        <translation>请在引号内写数字加 B、KB、MB、GB 或 TB，如 &quot;64MB&quot;。</translation>
    </message>
    <message>
        <source>&quot;%1&quot; takes a duration, not %2.</source>
        <translation>“%1”应为时长，而不是 %2。</translation>
    </message>
    <message>
        <source>Write a number and ms, s, m, h or d in quotes, as in &quot;15m&quot;.</source>
        <translation>请在引号内写数字加 ms、s、m、h 或 d，如 &quot;15m&quot;。</translation>
    </message>
    <message>
        <source>&quot;%1&quot; takes two numbers, not %2.</source>
        <translation>“%1”应为两个数字，而不是 %2。</translation>
    </message>
    <message>
        <source>Write them as in [420, -110].</source>
        <translation>写法如 [420, -110]。</translation>
    </message>
    <message>
        <source>A node&apos;s &quot;%1&quot; takes its limits, not %2.</source>
        <translation>节点的“%1”应为其限额，而不是 %2。</translation>
    </message>
    <message>
        <source>Write them as in { memory = &quot;64MB&quot;, max_size = &quot;10GB&quot; }.</source>
        <translation>写法如 { memory = &quot;64MB&quot;, max_size = &quot;10GB&quot; }。</translation>
    </message>
    <message>
        <source>&quot;%1&quot; takes a list of columns for each table, not %2.</source>
        <translation>“%1”应为每张表各自的列清单，而不是 %2。</translation>
    </message>
    <message>
        <source>Write them as in { orders = [&quot;region&quot;, &quot;number&quot;] }.</source>
        <translation>写法如 { orders = [&quot;region&quot;, &quot;number&quot;] }。</translation>
    </message>
    <message>
        <source>The topology has no nodes.</source>
        <translation>拓扑中没有节点。</translation>
    </message>
    <message>
        <source>Add a source and a target, and a propagation between them.</source>
        <translation>请添加源和目标，并在两者之间添加连线。</translation>
    </message>
    <message>
        <source>An element has no name.</source>
        <translation>有元素没有名称。</translation>
    </message>
    <message>
        <source>Give it one.</source>
        <translation>请为它命名。</translation>
    </message>
    <message>
        <source>This name is too long to name a file in the state folder.</source>
        <translation>此名称过长，无法用作状态文件夹中的文件名。</translation>
    </message>
    <message>
        <source>Shorten it.</source>
        <translation>请缩短它。</translation>
    </message>
    <message>
        <source>Two elements are named &quot;%1&quot;.</source>
        <translation>有两个元素都名为“%1”。</translation>
    </message>
    <message>
        <source>Rename one: names are unique across all kinds of element.</source>
        <translation>请重命名其中一个：名称在所有种类的元素中都必须唯一。</translation>
    </message>
    <message>
        <source>The key &quot;%1&quot; is missing or empty.</source>
        <translation>键“%1”缺失或为空。</translation>
    </message>
    <message>
        <source>Set it to the name of a node or, where it takes one, a queue.</source>
        <translation>请将它设为节点的名称；允许使用队列之处也可设为队列的名称。</translation>
    </message>
    <message>
        <source>&quot;%1&quot; names &quot;%2&quot;, which does not exist.</source>
        <translation>“%1”指定的“%2”不存在。</translation>
    </message>
    <message>
        <source>Did you mean &quot;%3&quot;?</source>
        <translation>是否想写“%3”？</translation>
    </message>
    <message>
        <source>There is no node &quot;%1&quot;.</source>
        <translation>节点“%1”不存在。</translation>
    </message>
    <message>
        <source>Add it, or name a node that exists.</source>
        <translation>请添加它，或指定已有的节点。</translation>
    </message>
    <message>
        <source>There is no node or queue &quot;%1&quot;.</source>
        <translation>节点或队列“%1”不存在。</translation>
    </message>
    <message>
        <source>Add it, or name one that exists.</source>
        <translation>请添加它，或指定已有的一个。</translation>
    </message>
    <message>
        <source>No database file has been chosen for &quot;%1&quot;.</source>
        <translation>尚未为“%1”选择数据库文件。</translation>
    </message>
    <message>
        <source>Choose one (the key &quot;sqlite&quot;), or make the node a relay.</source>
        <translation>请选择一个文件（键“sqlite”），或将该节点改为中转。</translation>
    </message>
    <message>
        <source>&quot;%1&quot; is a relay, which has no database to capture from or apply to.</source>
        <translation>“%1”是中转，没有可供捕获或应用的数据库。</translation>
    </message>
    <message>
        <source>Give the node a database, or use another node.</source>
        <translation>请为该节点指定数据库，或改用其他节点。</translation>
    </message>
    <message>
        <source>The queue &quot;%1&quot; is on the node &quot;%2&quot;, not on &quot;%3&quot;.</source>
        <translation>队列“%1”在节点“%2”上，而不在“%3”上。</translation>
    </message>
    <message>
        <source>Use a queue of &quot;%3&quot;, and join the two with a propagation.</source>
        <translation>请使用“%3”的队列，并用连线连接两者。</translation>
    </message>
    <message>
        <source>This propagation leads from &quot;%1&quot; to itself.</source>
        <translation>此连线从“%1”指向其自身。</translation>
    </message>
    <message>
        <source>Lead it to another node or queue, or remove it.</source>
        <translation>请将它连到其他节点或队列，或删除它。</translation>
    </message>
    <message>
        <source>&quot;%1&quot; and &quot;%2&quot; both lead from &quot;%3&quot; to &quot;%4&quot;.</source>
        <translation>“%1”和“%2”都从“%3”通往“%4”。</translation>
    </message>
    <message>
        <source>Remove one of them.</source>
        <translation>请删除其中一个。</translation>
    </message>
    <message>
        <source>The substitute key of the table &quot;%1&quot; has no columns.</source>
        <translation>表“%1”的替代键没有任何列。</translation>
    </message>
    <message>
        <source>Name the columns that tell its rows apart, or remove it from &quot;keys&quot;.</source>
        <translation>请指定能区分各行的列，或将它从“keys”中删除。</translation>
    </message>
    <message>
        <source>Changes from &quot;%1&quot; would reach &quot;%2&quot; twice, since queues forward all that they receive: through %3 and through %4.</source>
        <translation>队列会转发收到的全部内容，因此“%1”的变更会两次到达“%2”：一次经 %3，一次经 %4。</translation>
    </message>
    <message>
        <source>&quot;%1&quot; and &quot;%2&quot; would both apply the changes from &quot;%3&quot; to the node &quot;%4&quot;.</source>
        <translation>“%1”和“%2”都会把“%3”的变更应用到节点“%4”。</translation>
    </message>
    <message>
        <source>Remove one of the two applies.</source>
        <translation>请删除其中一个应用。</translation>
    </message>
    <message>
        <source>&quot;%1&quot; and &quot;%2&quot; would both send the changes of the node &quot;%3&quot; to the node &quot;%4&quot;.</source>
        <translation>“%1”和“%2”都会把节点“%3”的变更发送到节点“%4”。</translation>
    </message>
    <message>
        <source>Remove one of the two captures, or lead them to different targets.</source>
        <translation>请删除其中一个捕获，或将它们连到不同的目标。</translation>
    </message>
    <message>
        <source>What &quot;%1&quot; captures reaches no apply.</source>
        <translation>“%1”捕获的内容到达不了任何应用。</translation>
    </message>
    <message>
        <source>Lead propagations from its node to a target.</source>
        <translation>请用连线把它的节点连到目标。</translation>
    </message>
    <message>
        <source>No capture reaches &quot;%1&quot;.</source>
        <translation>没有捕获能到达“%1”。</translation>
    </message>
    <message>
        <source>Lead propagations from a source to its node.</source>
        <translation>请用连线把源连到它的节点。</translation>
    </message>
    <message>
        <source>The database %1 does not exist.</source>
        <translation>数据库 %1 不存在。</translation>
    </message>
    <message>
        <source>Choose an existing file. A path counts from the topology file&apos;s folder, and only a target&apos;s file is created.</source>
        <translation>请选择已有的文件。路径从拓扑文件所在的文件夹算起，且只有目标的文件会自动创建。</translation>
    </message>
    <message>
        <source>%1 is a folder, not a database.</source>
        <translation>%1 是文件夹，不是数据库。</translation>
    </message>
    <message>
        <source>Choose a database file in it.</source>
        <translation>请选择其中的数据库文件。</translation>
    </message>
    <message>
        <source>The folder %1 does not exist, so %2 cannot be created in it.</source>
        <translation>文件夹 %1 不存在，无法在其中创建 %2。</translation>
    </message>
    <message>
        <source>Create the folder, or choose another.</source>
        <translation>请创建该文件夹，或另选一个。</translation>
    </message>
    <message>
        <source>The path %1 has a backslash, which does not separate folders here.</source>
        <translation>路径 %1 含有反斜杠，而它在此系统上不是文件夹分隔符。</translation>
    </message>
    <message>
        <source>Write it with forward slashes, as in &quot;data/shop.db&quot;.</source>
        <translation>请改用正斜杠，如 &quot;data/shop.db&quot;。</translation>
    </message>
    <message>
        <source>You have no permission to read %1.</source>
        <translation>没有读取 %1 的权限。</translation>
    </message>
    <message>
        <source>Change its permissions, or run Redoweave as the user who owns it.</source>
        <translation>请更改其权限，或以其所有者的身份运行 Redoweave。</translation>
    </message>
    <message>
        <source>You have no permission to write to %1.</source>
        <translation>没有写入 %1 的权限。</translation>
    </message>
    <message>
        <source>The nodes &quot;%1&quot; and &quot;%2&quot; are the same file, %3.</source>
        <translation>节点“%1”和“%2”是同一个文件：%3。</translation>
    </message>
    <message>
        <source>Choose another file for one of them.</source>
        <translation>请为其中一个另选文件。</translation>
    </message>
    <message>
        <source>&quot;keys&quot; names the table &quot;%1&quot;, which neither this apply&apos;s sources nor its target has.</source>
        <translation>“keys”指定了表“%1”，但此应用的源和目标都没有这张表。</translation>
    </message>
    <message>
        <source>Correct the name, or remove it from &quot;keys&quot;.</source>
        <translation>请更正名称，或将它从“keys”中删除。</translation>
    </message>
    <message>
        <source>The table &quot;%1&quot; has no column &quot;%2&quot; for its substitute key.</source>
        <translation>表“%1”没有可用作替代键的列“%2”。</translation>
    </message>
    <message>
        <source>Use some of: %3.</source>
        <translation>请从以下各列中选用：%3。</translation>
    </message>
    <message>
        <source>The table &quot;%1&quot; has no key, so its rows are told apart by all their columns, which is slow and fails for equal rows.</source>
        <translation>表“%1”没有键，只能靠全部列来区分各行；这样较慢，且遇到相同的行会失败。</translation>
    </message>
    <message>
        <source>Give it a primary key, or give its applies a substitute key (the key &quot;keys&quot;).</source>
        <translation>请为它添加主键，或为其应用指定替代键（键“keys”）。</translation>
    </message>
    <message>
        <source>%1 is locked or awaits recovery, so it could not be checked.</source>
        <translation>%1 已被锁定或有待恢复，因此无法检查。</translation>
    </message>
    <message>
        <source>Check again when the program that uses it has finished its transaction.</source>
        <translation>请在使用它的程序结束事务后再检查。</translation>
    </message>
    <message>
        <source>No source of this apply has a table &quot;%1&quot;.</source>
        <translation>此应用的各个源都没有表“%1”。</translation>
    </message>
    <message>
        <source>Name some of: %2.</source>
        <translation>请从以下各表中指定：%2。</translation>
    </message>
    <message>
        <source>Ask this apply for a new copy. Set instantiate to &quot;replace&quot; first, if rows were changed or deleted meanwhile.</source>
        <translation>请让此应用重新拷贝。如果其间有行被更改或删除，请先将 instantiate 设为 &quot;replace&quot;。</translation>
    </message>
    <message>
        <source>%1 is read-only, so its apply will wait.</source>
        <translation>%1 是只读的，因此其应用会等待。</translation>
    </message>
    <message>
        <source>Allow writing to it; the apply then goes on by itself.</source>
        <translation>请允许写入该文件，之后应用会自动继续。</translation>
    </message>
    <message>
        <source>SQLite cannot read the expression `%1`: %2.</source>
        <translation>SQLite 无法解析表达式 `%1`：%2。</translation>
    </message>
    <message>
        <source>The expression `%1` uses &quot;%2&quot;, which table &quot;%3&quot; does not have at this point.</source>
        <translation>表达式 `%1` 使用了“%2”，但表“%3”在此处没有该列。</translation>
    </message>
    <message>
        <source>Correct the rule. Generated columns are not captured, and in &quot;when&quot; a column is old.NAME or new.NAME.</source>
        <translation>请更正规则。生成列不会被捕获；在“when”中，列写作 old.列名 或 new.列名。</translation>
    </message>
    <message>
        <source>The expression `%1` failed on a row of table &quot;%2&quot;: %3.</source>
        <translation>表达式 `%1` 在表“%2”的某一行上出错：%3。</translation>
    </message>
    <message>
        <source>Change the rule so that it copes with this row.</source>
        <translation>请修改规则，使其能处理这一行。</translation>
    </message>
    <message>
        <source>The expression `%1` was cut off after a second on one row of table &quot;%2&quot;.</source>
        <translation>表达式 `%1` 在表“%2”的一行上运行超过一秒，已被中止。</translation>
    </message>
    <message>
        <source>Simplify it.</source>
        <translation>请简化该表达式。</translation>
    </message>
    <message>
        <source>A rule needs the value of column &quot;%2&quot; of table &quot;%1&quot;, which was not logged.</source>
        <translation>某条规则需要表“%1”中列“%2”的值，但该值未被记录。</translation>
    </message>
    <message>
        <source>Set supplemental_logging to &quot;all&quot; at the capture, or move the rule there.</source>
        <translation>请在捕获上将 supplemental_logging 设为 &quot;all&quot;，或把规则移到捕获上。</translation>
    </message>
    <message>
        <source>A transformation gives table &quot;%1&quot; a second column named &quot;%2&quot;.</source>
        <translation>某个转换使表“%1”出现了第二个名为“%2”的列。</translation>
    </message>
    <message>
        <source>Choose another name, or drop or rename the first one in an earlier step.</source>
        <translation>请换一个名称，或在更早的步骤中删除或重命名前一个列。</translation>
    </message>
    <message>
        <source>A transformation leaves table &quot;%1&quot; with no column.</source>
        <translation>某个转换使表“%1”不剩任何列。</translation>
    </message>
    <message>
        <source>Keep one at least, or exclude the table.</source>
        <translation>请至少保留一列，或排除该表。</translation>
    </message>
    <message>
        <source>The definition of &quot;%1&quot; cannot be transformed: %2.</source>
        <translation>无法转换“%1”的定义：%2。</translation>
    </message>
    <message>
        <source>Correct the names and types in the transformation.</source>
        <translation>请更正转换中的名称和类型。</translation>
    </message>
    <message>
        <source>Column &quot;%2&quot; of table &quot;%1&quot; was renamed to &quot;%3&quot;, which a transformation treats differently.</source>
        <translation>表“%1”的列“%2”已重命名为“%3”，而某个转换对新名称的处理不同。</translation>
    </message>
    <message>
        <source>Have its step name both: the new name, and the old one with a * after it.</source>
        <translation>请让该步骤同时写上两个名称：新名称，以及末尾加 * 的旧名称。</translation>
    </message>
    <message>
        <source>&quot;%1&quot; takes a whole number, not %2.</source>
        <translation>“%1”需要一个整数，而不是 %2。</translation>
    </message>
    <message>
        <source>Write it without quotes, as in 10000.</source>
        <translation>不要加引号，例如 10000。</translation>
    </message>
    <message>
        <source>&quot;%1&quot; takes a date and time, not %2.</source>
        <translation>“%1”需要日期和时间，而不是 %2。</translation>
    </message>
    <message>
        <source>Write it as in 2027-01-01T22:00:00Z, or without the Z for local time.</source>
        <translation>请写成 2027-01-01T22:00:00Z；本地时间则不加 Z。</translation>
    </message>
    <message>
        <source>&quot;%1&quot; takes a schedule or the name of one, not %2.</source>
        <translation>“%1”需要一个调度或其名称，而不是 %2。</translation>
    </message>
    <message>
        <source>Write it as in { start = 2027-01-01T22:00:00Z, duration = &quot;2h&quot;, every = &quot;1d&quot; }.</source>
        <translation>请写成 { start = 2027-01-01T22:00:00Z, duration = &quot;2h&quot;, every = &quot;1d&quot; }。</translation>
    </message>
    <message>
        <source>&quot;%1&quot; takes a list of rules, and %2 is no rule.</source>
        <translation>“%1”需要规则列表，而 %2 不是规则。</translation>
    </message>
    <message>
        <source>Write them as in [{ table = &quot;orders&quot; }, { table = &quot;invoice*&quot; }].</source>
        <translation>请写成 [{ table = &quot;orders&quot; }, { table = &quot;invoice*&quot; }]。</translation>
    </message>
    <message>
        <source>&quot;%1&quot; takes handlers that each have a method, not %2.</source>
        <translation>“%1”需要各自带有 method 的处理器，而不是 %2。</translation>
    </message>
    <message>
        <source>Write them as in [{ table = &quot;stock&quot;, method = &quot;maximum&quot;, by = &quot;changed_at&quot; }].</source>
        <translation>请写成 [{ table = &quot;stock&quot;, method = &quot;maximum&quot;, by = &quot;changed_at&quot; }]。</translation>
    </message>
    <message>
        <source>&quot;%1&quot; takes steps that each do one thing, not %2.</source>
        <translation>“%1”需要每个只做一件事的步骤，而不是 %2。</translation>
    </message>
    <message>
        <source>Write them as in [{ drop_column = &quot;fax&quot; }, { rename_table = &quot;people&quot; }].</source>
        <translation>请写成 [{ drop_column = &quot;fax&quot; }, { rename_table = &quot;people&quot; }]。</translation>
    </message>
    <message>
        <source>&quot;%1&quot; takes the old name and the new, not %2.</source>
        <translation>“%1”需要旧名称和新名称，而不是 %2。</translation>
    </message>
    <message>
        <source>Write them as in [&quot;Email&quot;, &quot;mail&quot;].</source>
        <translation>请写成 [&quot;Email&quot;, &quot;mail&quot;]。</translation>
    </message>
    <message>
        <source>There is no rule set &quot;%1&quot;.</source>
        <translation>没有规则集“%1”。</translation>
    </message>
    <message>
        <source>Add it under [rule_set.NAME], or write the rules here as a list.</source>
        <translation>请在 [rule_set.NAME] 下添加它，或在此处直接写出规则列表。</translation>
    </message>
    <message>
        <source>There is no function &quot;%1&quot;.</source>
        <translation>没有函数“%1”。</translation>
    </message>
    <message>
        <source>Add it under [function.NAME], or write its steps here.</source>
        <translation>请在 [function.NAME] 下添加它，或在此处直接写出步骤。</translation>
    </message>
    <message>
        <source>There is no schedule &quot;%1&quot;.</source>
        <translation>没有调度“%1”。</translation>
    </message>
    <message>
        <source>Add it under [schedule.NAME], or give the propagation a schedule of its own.</source>
        <translation>请在 [schedule.NAME] 下添加它，或为该连线设置自己的调度。</translation>
    </message>
    <message>
        <source>The function &quot;%1&quot; calls itself by way of &quot;%2&quot;.</source>
        <translation>函数“%1”经由“%2”调用了自身。</translation>
    </message>
    <message>
        <source>The rule takes more than %1 steps, counting each call of a function and its steps.</source>
        <translation>该规则的步骤超过 %1 个（每次函数调用及其步骤均计入）。</translation>
    </message>
    <message>
        <source>Call fewer functions, or name several columns in one step.</source>
        <translation>请减少函数调用，或在一个步骤中列出多个列。</translation>
    </message>
    <message>
        <source>Remove this step.</source>
        <translation>请删除此步骤。</translation>
    </message>
    <message>
        <source>This machine knows no time zone &quot;%1&quot;.</source>
        <translation>本机没有时区“%1”。</translation>
    </message>
    <message>
        <source>Use a name such as &quot;Europe/Berlin&quot; or &quot;UTC&quot;, or remove the key for local time.</source>
        <translation>请使用“Europe/Berlin”或“UTC”之类的名称，或删除该键以使用本地时间。</translation>
    </message>
    <message>
        <source>The schedule&apos;s &quot;%1&quot; is zero.</source>
        <translation>调度的“%1”为零。</translation>
    </message>
    <message>
        <source>Give it a length, as in &quot;15m&quot;, or remove it.</source>
        <translation>请给出时长（如“15m”），或删除它。</translation>
    </message>
    <message>
        <source>This schedule repeats, but its window never closes.</source>
        <translation>此调度会重复，但其窗口从不关闭。</translation>
    </message>
    <message>
        <source>Give it a &quot;duration&quot; shorter than &quot;every&quot;, or remove &quot;every&quot;.</source>
        <translation>请设置比“every”短的“duration”，或删除“every”。</translation>
    </message>
    <message>
        <source>The only window of this schedule has passed, so nothing more will be sent.</source>
        <translation>此调度唯一的窗口已过，不会再发送任何内容。</translation>
    </message>
    <message>
        <source>Set a later &quot;start&quot;, or add &quot;every&quot; to repeat it.</source>
        <translation>请设置更晚的“start”，或添加“every”使其重复。</translation>
    </message>
    <message>
        <source>&quot;%1&quot; has forward = &quot;apply&quot;, which needs both an apply and a capture on that node.</source>
        <translation>“%1”设置了 forward = &quot;apply&quot;，这要求该节点上同时有应用和捕获。</translation>
    </message>
    <message>
        <source>Add the one that is missing, or set forward = &quot;queue&quot;.</source>
        <translation>请添加缺少的那个，或设置 forward = &quot;queue&quot;。</translation>
    </message>
    <message>
        <source>Changes from &quot;%1&quot; would reach &quot;%2&quot; twice, since &quot;%5&quot; captures again what it applies: through %3 and through %4.</source>
        <translation>由于“%5”会再次捕获它所应用的内容，来自“%1”的变更会两次到达“%2”：经由 %3 和经由 %4。</translation>
    </message>
    <message>
        <source>Set forward = &quot;none&quot; on &quot;%5&quot;, or remove a propagation from one of the two ways.</source>
        <translation>请在“%5”上设置 forward = &quot;none&quot;，或从两条路径之一中删除一条连线。</translation>
    </message>
    <message>
        <source>Changes from &quot;%1&quot; can reach &quot;%2&quot; twice, since &quot;%5&quot; captures again what it applies: through %3 and through %4.</source>
        <translation>由于“%5”会再次捕获它所应用的内容，来自“%1”的变更可能两次到达“%2”：经由 %3 和经由 %4。</translation>
    </message>
    <message>
        <source>Make sure that the rules let each row take one way only, or set forward = &quot;none&quot; on &quot;%5&quot;.</source>
        <translation>请确保规则让每一行只走一条路径，或在“%5”上设置 forward = &quot;none&quot;。</translation>
    </message>
    <message>
        <source>&quot;%1&quot; carries nothing, since &quot;%2&quot; does not forward by queue and no capture there feeds it.</source>
        <translation>“%1”不传送任何内容，因为“%2”不做队列转发，那里也没有捕获向它供给。</translation>
    </message>
    <message>
        <source>Set forward = &quot;queue&quot; on &quot;%2&quot;, or remove the propagation.</source>
        <translation>请在“%2”上设置 forward = &quot;queue&quot;，或删除该连线。</translation>
    </message>
    <message>
        <source>The relay &quot;%1&quot; sends the rows of each source to the others too, such as those of &quot;%2&quot; to &quot;%3&quot;.</source>
        <translation>中转“%1”会把每个源的行也发给其他源，例如把“%2”的行发给“%3”。</translation>
    </message>
    <message>
        <source>To stop that, give &quot;%4&quot; and its like a rule such as include = [{ origin = &quot;NODE&quot; }]. If it is meant, say so with origin = &quot;*&quot;.</source>
        <translation>若要阻止，请为“%4”等连线添加 include = [{ origin = &quot;NODE&quot; }] 之类的规则。若是有意为之，请用 origin = &quot;*&quot; 表明。</translation>
    </message>
    <message>
        <source>instantiate = &quot;replace&quot; would empty the tables of &quot;%1&quot;, which also sends its rows to &quot;%2&quot;.</source>
        <translation>instantiate = &quot;replace&quot; 会清空“%1”的表，而它也在把自己的行发给“%2”。</translation>
    </message>
    <message>
        <source>Use &quot;copy&quot; or &quot;none&quot; where changes go both ways.</source>
        <translation>双向复制时请使用“copy”或“none”。</translation>
    </message>
    <message>
        <source>Both &quot;%2&quot; and &quot;%3&quot; fill the table &quot;%1&quot;, so with instantiate = &quot;replace&quot; one would wipe the other&apos;s rows.</source>
        <translation>“%2”和“%3”都写入表“%1”，使用 instantiate = &quot;replace&quot; 时一方会清除另一方的行。</translation>
    </message>
    <message>
        <source>Set origin_column on the apply, or use instantiate = &quot;copy&quot;.</source>
        <translation>请在应用上设置 origin_column，或使用 instantiate = &quot;copy&quot;。</translation>
    </message>
    <message>
        <source>Both &quot;%1&quot; and &quot;%2&quot; send the table &quot;%3&quot; to the node &quot;%4&quot;.</source>
        <translation>“%1”和“%2”都把表“%3”发往节点“%4”。</translation>
    </message>
    <message>
        <source>Make sure that their rules let each row through one of them only.</source>
        <translation>请确保它们的规则让每一行只通过其中之一。</translation>
    </message>
    <message>
        <source>&quot;%2&quot; and &quot;%3&quot; each number the new rows of &quot;%1&quot; by themselves, so their ids will collide at &quot;%4&quot;.</source>
        <translation>“%2”和“%3”各自为“%1”的新行编号，它们的 id 会在“%4”发生冲突。</translation>
    </message>
    <message>
        <source>Have the applications choose ids that cannot meet. Where sources only feed a common target, set origin_column on its apply.</source>
        <translation>请让应用程序选用不会重复的 id。若各源只是汇入同一目标，请在其应用上设置 origin_column。</translation>
    </message>
    <message>
        <source>&quot;%2&quot; has a negative rule with &quot;%1&quot;, which only a positive rule can have.</source>
        <translation>“%2”的否定规则带有“%1”，而只有肯定规则才能带有它。</translation>
    </message>
    <message>
        <source>Move the rule to &quot;include&quot;, or choose the rows to discard with &quot;when&quot;.</source>
        <translation>请把该规则移到“include”，或用“when”选择要丢弃的行。</translation>
    </message>
    <message>
        <source>The step &quot;%1&quot; has no name to work on.</source>
        <translation>步骤“%1”没有可操作的名称。</translation>
    </message>
    <message>
        <source>Give it one, or remove the step.</source>
        <translation>请给出名称，或删除该步骤。</translation>
    </message>
    <message>
        <source>The name &quot;%1&quot; is reserved for SQLite or Redoweave.</source>
        <translation>名称“%1”为 SQLite 或 Redoweave 保留。</translation>
    </message>
    <message>
        <source>Choose one that does not begin with sqlite_ or _redoweave.</source>
        <translation>请选用不以 sqlite_ 或 _redoweave 开头的名称。</translation>
    </message>
    <message>
        <source>`%2` is no type for the added column &quot;%1&quot;.</source>
        <translation>`%2` 不能作为新增列“%1”的类型。</translation>
    </message>
    <message>
        <source>Write a type alone, as in &quot;TEXT&quot; or &quot;DECIMAL(10, 2)&quot;, with no constraint.</source>
        <translation>请只写类型（如“TEXT”或“DECIMAL(10, 2)”），不要带约束。</translation>
    </message>
    <message>
        <source>The rules of &quot;%1&quot; pass nothing.</source>
        <translation>“%1”的规则不放行任何内容。</translation>
    </message>
    <message>
        <source>Add a rule to &quot;include&quot; or remove that key, and narrow any negative rule that matches everything.</source>
        <translation>请向“include”添加规则或删除该键，并收窄匹配一切的否定规则。</translation>
    </message>
    <message>
        <source>This rule has an empty list of operations, so it never matches.</source>
        <translation>此规则的操作列表为空，因此永不匹配。</translation>
    </message>
    <message>
        <source>Name some, or remove &quot;operations&quot; to match all.</source>
        <translation>请列出一些操作，或删除“operations”以匹配全部。</translation>
    </message>
    <message>
        <source>Rule %1 is never used, since rule %2 comes first and matches all that it does.</source>
        <translation>规则 %1 永不会被使用，因为规则 %2 在它之前，且匹配它所匹配的一切。</translation>
    </message>
    <message>
        <source>Move it before that rule, or remove it.</source>
        <translation>请把它移到那条规则之前，或删除它。</translation>
    </message>
    <message>
        <source>Rule %1 is never used, since negative rule %2 of &quot;%3&quot; discards all that it matches.</source>
        <translation>规则 %1 永不会被使用，因为“%3”的否定规则 %2 丢弃了它所匹配的一切。</translation>
    </message>
    <message>
        <source>Narrow the negative rule, which always wins, or remove this one.</source>
        <translation>否定规则总是优先，请收窄它，或删除此规则。</translation>
    </message>
    <message>
        <source>This rule names the schema &quot;%1&quot;, but a SQLite database has only &quot;main&quot;.</source>
        <translation>此规则指定了模式“%1”，但 SQLite 数据库只有“main”。</translation>
    </message>
    <message>
        <source>Remove &quot;schema&quot; from the rule.</source>
        <translation>请从规则中删除“schema”。</translation>
    </message>
    <message>
        <source>No change from an origin &quot;%1&quot; comes to this rule.</source>
        <translation>没有来自起源“%1”的变更经过此规则。</translation>
    </message>
    <message>
        <source>Name one of the origins that do: %2.</source>
        <translation>请指定确实经过的起源之一：%2。</translation>
    </message>
    <message>
        <source>No table &quot;%1&quot; comes to this rule.</source>
        <translation>没有名为“%1”的表经过此规则。</translation>
    </message>
    <message>
        <source>Unless it is yet to be created, name one that does, as it is called at this point: %2.</source>
        <translation>除非该表尚待创建，否则请按此处的名称指定确实经过的表：%2。</translation>
    </message>
    <message>
        <source>This rule uses the column &quot;%1&quot;, which the table &quot;%2&quot; does not have at this point.</source>
        <translation>此规则使用了列“%1”，但表“%2”在此处没有该列。</translation>
    </message>
    <message>
        <source>This rule uses the column &quot;%1&quot;, which no table that comes to it has.</source>
        <translation>此规则使用了列“%1”，但经过它的表都没有该列。</translation>
    </message>
    <message>
        <source>Correct the name. Text takes single quotes, and generated columns are not captured.</source>
        <translation>请更正名称。文本要用单引号，生成列不会被捕获。</translation>
    </message>
    <message>
        <source>No table that this rule matches has a column &quot;%1&quot;.</source>
        <translation>此规则匹配的表都没有列“%1”。</translation>
    </message>
    <message>
        <source>Correct the name, unless the column is yet to be added.</source>
        <translation>除非该列尚待添加，否则请更正名称。</translation>
    </message>
    <message>
        <source>This needs the column &quot;%2&quot; of the table &quot;%1&quot; in every update or delete, but &quot;%3&quot; logs only keys and changed columns.</source>
        <translation>此处需要每次更新或删除都带有表“%1”的列“%2”，但“%3”只记录键和被更改的列。</translation>
    </message>
    <message>
        <source>Set supplemental_logging = &quot;all&quot; on &quot;%3&quot;.</source>
        <translation>请在“%3”上设置 supplemental_logging = &quot;all&quot;。</translation>
    </message>
    <message>
        <source>This rule drops the key of the table &quot;%1&quot;, so its rows are told apart by all their other columns.</source>
        <translation>此规则删除了表“%1”的键，其行只能靠其余所有列来区分。</translation>
    </message>
    <message>
        <source>Keep %2, or give the apply a substitute key (the key &quot;keys&quot;).</source>
        <translation>请保留 %2，或为应用设置替代键（键“keys”）。</translation>
    </message>
    <message>
        <source>The virtual table &quot;%1&quot; is left out, since it can only pass whole and unchanged.</source>
        <translation>虚拟表“%1”被略去，因为它只能原样整体通过。</translation>
    </message>
    <message>
        <source>Admit it by a rule of its own before this one, or exclude it.</source>
        <translation>请在此规则之前用单独的规则放行它，或将其排除。</translation>
    </message>
    <message>
        <source>The virtual table &quot;%1&quot; passes whole, and so reveals what the rules hold back of its content table &quot;%2&quot;.</source>
        <translation>虚拟表“%1”整体通过，因而会泄露规则对其内容表“%2”所隐去的内容。</translation>
    </message>
    <message>
        <source>Exclude &quot;%1&quot; too.</source>
        <translation>请同时排除“%1”。</translation>
    </message>
    <message>
        <source>The table &quot;%1&quot; already has a column &quot;%2&quot;.</source>
        <translation>表“%1”已有列“%2”。</translation>
    </message>
    <message>
        <source>Choose another name for origin_column.</source>
        <translation>请为 origin_column 另选名称。</translation>
    </message>
    <message>
        <source>The method &quot;%1&quot; needs a column to compare.</source>
        <translation>方法“%1”需要一个用于比较的列。</translation>
    </message>
    <message>
        <source>Name it with &quot;by&quot;, as in by = &quot;changed_at&quot;.</source>
        <translation>请用“by”指定。</translation>
    </message>
    <message>
        <source>This handler names the column &quot;%1&quot;, which the table &quot;%2&quot; does not have.</source>
        <translation>此冲突处理器指定了列“%1”，但表“%2”没有该列。</translation>
    </message>
    <message>
        <source>This handler names &quot;%1&quot;, which is part of the key of the table &quot;%2&quot;.</source>
        <translation>此冲突处理器指定了“%1”，而它是表“%2”的键的一部分。</translation>
    </message>
    <message>
        <source>Remove it from &quot;columns&quot;: the key is how the row is found.</source>
        <translation>请将其从“columns”中删除：键是用来查找行的。</translation>
    </message>
    <message>
        <source>No table &quot;%1&quot; comes to this handler.</source>
        <translation>没有名为“%1”的表经过此冲突处理器。</translation>
    </message>
    <message>
        <source>Unless it is yet to be created, name one that does, as the target calls it: %2.</source>
        <translation>除非该表尚待创建，否则请按目标端的名称指定确实经过的表：%2。</translation>
    </message>
    <message>
        <source>&quot;%2&quot; and &quot;%3&quot; both resolve conflicts in &quot;%1&quot; by &quot;%4&quot;, so the two sides would end with different values.</source>
        <translation>“%2”和“%3”都用“%4”解决“%1”中的冲突，两端最终的值会不同。</translation>
    </message>
    <message>
        <source>Use &quot;maximum&quot; or &quot;minimum&quot; on both, or &quot;overwrite&quot; on one and &quot;discard&quot; on the other.</source>
        <translation>请在两端都使用“maximum”或“minimum”，或一端用“overwrite”、另一端用“discard”。</translation>
    </message>
    <message>
        <source>&quot;%2&quot; and &quot;%3&quot; resolve conflicts in &quot;%1&quot; differently, so the two sides may end with different values.</source>
        <translation>“%2”和“%3”以不同方式解决“%1”中的冲突，两端最终的值可能不同。</translation>
    </message>
    <message>
        <source>Give both the same handlers.</source>
        <translation>请为两者设置相同的冲突处理器。</translation>
    </message>
    <message>
        <source>&quot;%2&quot; resolves conflicts in &quot;%1&quot;, but &quot;%3&quot; does not, and would put each in its error queue.</source>
        <translation>“%2”会解决“%1”中的冲突，但“%3”不会，它会把每个冲突放入错误队列。</translation>
    </message>
    <message>
        <source>Give &quot;%3&quot; a matching handler.</source>
        <translation>请为“%3”设置对应的冲突处理器。</translation>
    </message>
    <message>
        <source>Its schedule &quot;%1&quot; is switched off.</source>
        <translation>其调度“%1”已关闭。</translation>
    </message>
    <message>
        <source>Switch that on.</source>
        <translation>请开启该调度。</translation>
    </message>
    <message>
        <source>Its only window has passed.</source>
        <translation>其唯一的时间窗口已经过去。</translation>
    </message>
    <message>
        <source>Give its schedule another start, or let it repeat with &quot;every&quot;.</source>
        <translation>请为调度设置新的开始时间，或用“every”使其重复。</translation>
    </message>
    <message>
        <source>It waits for &quot;%1&quot; to read this node&apos;s own changes first.</source>
        <translation>它在等待“%1”先读取本节点自身的变更。</translation>
    </message>
    <message>
        <source>If that capture is switched off or has failed, let it run.</source>
        <translation>如果该捕获已关闭或失败，请让它运行。</translation>
    </message>
    <message>
        <source>It waits for the first copy from &quot;%1&quot;, which shares rows with this origin.</source>
        <translation>它在等待来自“%1”的首次拷贝，该节点与此起源有共同的行。</translation>
    </message>
    <message>
        <source>If the way from there is switched off or has failed, let it run.</source>
        <translation>如果来自那里的路径已关闭或失败，请让它运行。</translation>
    </message>
    <message>
        <source>The rules now admit more from &quot;%1&quot; than has been copied, in: %2. Changes to rows that are missing here are passed over.</source>
        <translation>规则现在允许的来自“%1”的内容多于已复制的内容，涉及：%2。针对此处缺少的行的变更会被跳过。</translation>
    </message>
    <message>
        <source>Ask this apply for a copy of those tables.</source>
        <translation>请让此应用复制这些表。</translation>
    </message>
    <message>
        <source>The copy from &quot;%1&quot; holds rows of &quot;%2&quot; as they were at another moment than this node has them.</source>
        <translation>来自“%1”的复制包含“%2”的行，但其时间点与本节点所有的不同。</translation>
    </message>
    <message>
        <source>If those rows were being changed meanwhile, compare them, and copy again while &quot;%2&quot; is quiet.</source>
        <translation>如果这些行在此期间被修改过，请加以比对，并在“%2”空闲时重新复制。</translation>
    </message>
    <message>
        <source>Changes are held because they cannot be told from what was applied here, as after a restore from a backup: %1 inserted, %2 updated, %3 deleted.</source>
        <translation>这些变更无法与在此应用的变更区分（例如从备份恢复之后），因此被暂扣：插入 %1，更新 %2，删除 %3。</translation>
    </message>
    <message>
        <source>Resume the capture to send them as this node&apos;s own, with or without the deletes.</source>
        <translation>恢复该捕获即可将它们作为本节点自身的变更发送，可选择是否包含删除。</translation>
    </message>
    <message>
        <source>Origin &quot;%2&quot; dropped or rebuilt table &quot;%1&quot;, which this node&apos;s application also fills.</source>
        <translation>起源“%2”删除或重建了表“%1”，而本节点的应用程序也在写入该表。</translation>
    </message>
    <message>
        <source>Retry the error to do the same here, or delete it to keep the table.</source>
        <translation>重试该错误以在此执行同样的操作，或删除该错误以保留此表。</translation>
    </message>
    <message>
        <source>&quot;%2&quot; is not a value for column &quot;%1&quot; of that change.</source>
        <translation>“%2”不能作为该变更中列“%1”的值。</translation>
    </message>
    <message>
        <source>Give a number in digits, and bytes in hexadecimal.</source>
        <translation>数字请用阿拉伯数字，字节请用十六进制。</translation>
    </message>
    <message>
        <source>Origin &quot;%2&quot; dropped or rebuilt table &quot;%1&quot;, which &quot;%3&quot; also fills.</source>
        <translation>起源“%2”删除或重建了表“%1”，而“%3”也在写入该表。</translation>
    </message>
    <message>
        <source>Retry the error to delete only this origin&apos;s rows and go on, or delete it to keep them.</source>
        <translation>重试该错误将只删除此起源的行并继续；删除该错误则保留这些行。</translation>
    </message>
    <message>
        <source>No capture, propagation, schedule or apply is named &quot;%1&quot;.</source>
        <translation>没有名为“%1”的捕获、连线、调度或应用。</translation>
    </message>
    <message>
        <source>Write one expression that uses no table. A column is old.NAME or new.NAME in &quot;when&quot;, and its bare name elsewhere.</source>
        <translation>请写一个不使用任何表的表达式。列在“when”中写作 old.NAME 或 new.NAME，在别处直接写列名。</translation>
    </message>
    <message>
        <source>A transformation sets the key column &quot;%2&quot; of table &quot;%1&quot; by chance or by the clock, so its rows could not be found again.</source>
        <translation>转换用随机数或时钟设置表“%1”的键列“%2”，之后将无法再找到这些行。</translation>
    </message>
    <message>
        <source>Work the key out from the row&apos;s own values alone.</source>
        <translation>请只用该行自身的值来计算键。</translation>
    </message>
    <message>
        <source>Remove a propagation from one of the two routes, or set forward = &quot;none&quot; on a node between, which then sends only its own changes. In a mesh, set it on every node.</source>
        <translation>请从两条路线之一中删除一条连线，或在中间的节点上设置 forward = &quot;none&quot;，使其只发送自己的变更。在网状拓扑中，请在每个节点上都这样设置。</translation>
    </message>
    <message>
        <source>No queue is named &quot;%1&quot;.</source>
        <translation>没有名为“%1”的队列。</translation>
    </message>
    <message>
        <source>The queues are: %2.</source>
        <translation>现有队列：%2。</translation>
    </message>
    <message>
        <source>No client is named &quot;%1&quot;.</source>
        <translation>没有名为“%1”的客户端。</translation>
    </message>
    <message>
        <source>The clients are: %2.</source>
        <translation>现有客户端：%2。</translation>
    </message>
    <message>
        <source>The line is not valid JSON in UTF-8, at or before byte %1.</source>
        <translation>该行不是有效的 UTF-8 JSON，问题在第 %1 字节或之前。</translation>
    </message>
    <message>
        <source>Write each message as one JSON object on one line.</source>
        <translation>请把每条消息写成一行中的一个 JSON 对象。</translation>
    </message>
    <message>
        <source>The line is longer than %1 MiB.</source>
        <translation>该行超过 %1 MiB。</translation>
    </message>
    <message>
        <source>Send so much as a file.</source>
        <translation>这么大的内容请作为文件发送。</translation>
    </message>
    <message>
        <source>The line nests more than %1 levels deep.</source>
        <translation>该行嵌套超过 %1 层。</translation>
    </message>
    <message>
        <source>Flatten the payload, or send it as text.</source>
        <translation>请减少载荷的嵌套，或作为文本发送。</translation>
    </message>
    <message>
        <source>The number %1 is out of range.</source>
        <translation>数字 %1 超出范围。</translation>
    </message>
    <message>
        <source>Send it as text.</source>
        <translation>请作为文本发送。</translation>
    </message>
    <message>
        <source>The line is no message.</source>
        <translation>该行不是消息。</translation>
    </message>
    <message>
        <source>Write an object with one of these keys: payload, bytes, lcr, file.</source>
        <translation>请写一个对象，且只含以下键之一：payload、bytes、lcr、file。</translation>
    </message>
    <message>
        <source>&quot;%1&quot; takes text with two hexadecimal digits for each byte.</source>
        <translation>“%1”应为文本，每个字节用两位十六进制数字表示。</translation>
    </message>
    <message>
        <source>&quot;%1&quot; has the key &quot;%2&quot; twice, or has no use for it.</source>
        <translation>“%1”中的键“%2”重复或不被接受。</translation>
    </message>
    <message>
        <source>Its keys are: %3.</source>
        <translation>可用的键：%3。</translation>
    </message>
    <message>
        <source>&quot;%1&quot; needs a name as its &quot;%2&quot;.</source>
        <translation>“%1”的“%2”需要一个名称。</translation>
    </message>
    <message>
        <source>An LCR&apos;s operation cannot be &quot;%1&quot;.</source>
        <translation>LCR 的操作不能是“%1”。</translation>
    </message>
    <message>
        <source>Use one of: %2.</source>
        <translation>请使用以下之一：%2。</translation>
    </message>
    <message>
        <source>For operation &quot;%1&quot;, an LCR needs &quot;%2&quot;: an object with a value for at least one column.</source>
        <translation>操作为“%1”的 LCR 需要“%2”：一个至少含一列值的对象。</translation>
    </message>
    <message>
        <source>The column name &quot;%1&quot; comes twice, or cannot be a name.</source>
        <translation>列名“%1”重复，或不能用作名称。</translation>
    </message>
    <message>
        <source>The value of column &quot;%1&quot; is nothing that a column can hold.</source>
        <translation>列“%1”的值无法存入列中。</translation>
    </message>
    <message>
        <source>Use null, a number, text, true or false, or {&quot;blob&quot;: HEX}. Write a list or an object as text.</source>
        <translation>请使用 null、数字、文本、true、false 或 {&quot;blob&quot;: HEX}。列表或对象请写成文本。</translation>
    </message>
    <message>
        <source>The LCR has more than %1 columns.</source>
        <translation>该 LCR 超过 %1 列。</translation>
    </message>
    <message>
        <source>Queue &quot;%1&quot; takes only the payload &quot;%2&quot;, and this is &quot;%3&quot;.</source>
        <translation>队列“%1”只接受“%2”载荷，而这条消息是“%3”。</translation>
    </message>
    <message>
        <source>Change the queue&apos;s payload, or keep such messages from it with a rule.</source>
        <translation>请更改队列的载荷类型，或用规则把此类消息挡在外面。</translation>
    </message>
    <message>
        <source>Queue &quot;%1&quot; is full, so nothing was enqueued.</source>
        <translation>队列“%1”已满，未入队任何消息。</translation>
    </message>
    <message>
        <source>Let its subscribers take their backlog, or raise its max_size.</source>
        <translation>请让订阅者取走积压，或调高 max_size。</translation>
    </message>
    <message>
        <source>Node &quot;%1&quot; has no directory named &quot;%2&quot;.</source>
        <translation>节点“%1”没有名为“%2”的目录。</translation>
    </message>
    <message>
        <source>Add it to the node&apos;s directories.</source>
        <translation>请把它加入该节点的 directories。</translation>
    </message>
    <message>
        <source>The file name &quot;%1&quot; leads out of directory &quot;%2&quot;.</source>
        <translation>文件名“%1”指向目录“%2”之外。</translation>
    </message>
    <message>
        <source>Use a relative name with no &quot;..&quot;, and no link to another place.</source>
        <translation>请使用不含“..”、也不链接到别处的相对名称。</translation>
    </message>
    <message>
        <source>%1 belongs to a database or to the state of this topology.</source>
        <translation>%1 属于此拓扑的数据库或状态。</translation>
    </message>
    <message>
        <source>Give messages a folder of their own.</source>
        <translation>请为消息使用单独的文件夹。</translation>
    </message>
    <message>
        <source>%1 cannot be sent: %2.</source>
        <translation>无法发送 %1：%2。</translation>
    </message>
    <message>
        <source>%1 is not a plain file.</source>
        <translation>%1 不是普通文件。</translation>
    </message>
    <message>
        <source>%1 changed while it was read, so nothing was enqueued.</source>
        <translation>%1 在读取期间发生了变化，未入队任何消息。</translation>
    </message>
    <message>
        <source>Enqueue it when it is complete.</source>
        <translation>请在文件写完后再入队。</translation>
    </message>
    <message>
        <source>A different file is already at %1.</source>
        <translation>%1 处已有一个不同的文件。</translation>
    </message>
    <message>
        <source>Move it away and retry the error, or delete the error to keep it.</source>
        <translation>请移走它并重试该错误；若要保留它，请删除该错误。</translation>
    </message>
    <message>
        <source>File &quot;%1&quot; did not arrive whole.</source>
        <translation>文件“%1”未完整到达。</translation>
    </message>
    <message>
        <source>Delete the error and enqueue the file again.</source>
        <translation>请删除该错误并重新将文件入队。</translation>
    </message>
    <message>
        <source>Nothing handles this message: %1</source>
        <translation>没有任何处理程序处理此消息：%1</translation>
    </message>
    <message>
        <source>Add a rule with a handler for it, or one that discards it, then retry the error.</source>
        <translation>请添加带处理程序的规则或丢弃它的规则，然后重试该错误。</translation>
    </message>
    <message>
        <source>The handler &quot;%1&quot; failed: %2.</source>
        <translation>处理程序“%1”失败：%2。</translation>
    </message>
    <message>
        <source>Mend the handler or the target and retry the error, or delete the error to pass over its transaction.</source>
        <translation>请修正处理程序或目标库后重试该错误，或删除该错误以跳过其事务。</translation>
    </message>
    <message>
        <source>The handler &quot;%1&quot; does more than read and write the application&apos;s tables.</source>
        <translation>处理程序“%1”不只是读写应用的表。</translation>
    </message>
    <message>
        <source>Use only INSERT, UPDATE, DELETE and SELECT. It already runs inside a transaction.</source>
        <translation>请只使用 INSERT、UPDATE、DELETE 和 SELECT。它已经在事务中运行。</translation>
    </message>
    <message>
        <source>A handler cannot use the parameter %1 here.</source>
        <translation>处理程序不能在此使用参数 %1。</translation>
    </message>
    <message>
        <source>It has :old_COLUMN and :new_COLUMN for its table&apos;s columns, and :operation, :table, :origin, :tag, :scn and :payload.</source>
        <translation>可用参数：对应表中各列的 :old_COLUMN 和 :new_COLUMN，以及 :operation、:table、:origin、:tag、:scn 和 :payload。</translation>
    </message>
    <message>
        <source>&quot;%2&quot; has a rule with &quot;%1&quot;, which only a positive rule of an apply can have.</source>
        <translation>“%2”的规则含有“%1”，而只有应用的肯定规则才能使用它。</translation>
    </message>
    <message>
        <source>Remove it, or move the rule to an apply&apos;s &quot;include&quot;.</source>
        <translation>请删除它，或把规则移到某个应用的“include”中。</translation>
    </message>
    <message>
        <source>With execute = false and no enqueue_to, this rule drops what it matches.</source>
        <translation>此规则设置了 execute = false 却没有 enqueue_to，匹配的消息会被丢弃。</translation>
    </message>
    <message>
        <source>Name a queue, or move the rule to &quot;exclude&quot;.</source>
        <translation>请指定队列，或把规则移到“exclude”中。</translation>
    </message>
    <message>
        <source>This database holds messages for queue &quot;%1&quot;, which no rule of this apply names any more.</source>
        <translation>此数据库中存有发往队列“%1”的消息，但此应用已没有规则指向该队列。</translation>
    </message>
    <message>
        <source>Put a rule with that enqueue_to back until they have been enqueued.</source>
        <translation>请恢复带该 enqueue_to 的规则，直到这些消息入队。</translation>
    </message>
    <message>
        <source>The state of queue &quot;%1&quot; was lost or went back. Messages that only it held are gone, and newer ones follow.</source>
        <translation>队列“%1”的状态已丢失或回退。仅存于其中的消息已丢失，之后的消息会继续送达。</translation>
    </message>
    <message>
        <source>Messages of queue &quot;%1&quot; after SCN %2 are needed here, and are no longer kept.</source>
        <translation>此处需要队列“%1”在 SCN %2 之后的消息，但它们已不再保留。</translation>
    </message>
    <message>
        <source>Ask for a new copy to go on with those that are.</source>
        <translation>请请求新副本，以从仍保留的消息继续。</translation>
    </message>
    <message>
        <source>Messages from queue &quot;%1&quot; go to &quot;%2&quot; by one way only, and not through &quot;%3&quot;.</source>
        <translation>来自队列“%1”的消息只经一条路径到达“%2”，不经过“%3”。</translation>
    </message>
    <message>
        <source>If rules are to choose the way, give each way a queue of its own to end in.</source>
        <translation>若要由规则选择路径，请让每条路径终止于各自的队列。</translation>
    </message>
    <message>
        <source>Messages from queue &quot;%1&quot; go to one apply on each node, so &quot;%2&quot; does not get them.</source>
        <translation>来自队列“%1”的消息在每个节点上只交给一个应用，因此“%2”收不到它们。</translation>
    </message>
    <message>
        <source>Put their handlers in &quot;%3&quot;.</source>
        <translation>请把它们的处理程序放到“%3”中。</translation>
    </message>
    <message>
        <source>The folder %1 does not exist.</source>
        <translation>文件夹 %1 不存在。</translation>
    </message>
    <message>
        <source>It is created when the first file arrives.</source>
        <translation>第一个文件到达时会创建它。</translation>
    </message>
    <message>
        <source>Directory &quot;%1&quot; is no folder.</source>
        <translation>目录“%1”不是文件夹。</translation>
    </message>
    <message>
        <source>Give it the path of one.</source>
        <translation>请为它指定文件夹路径。</translation>
    </message>
    <message>
        <source>&quot;%1&quot; takes a text for each name, not %2.</source>
        <translation>“%1”的每个名称应对应一段文本，而不是 %2。</translation>
    </message>
    <message>
        <source>Write them as in { docs = &quot;files&quot; }.</source>
        <translation>请写成 { docs = &quot;files&quot; } 的形式。</translation>
    </message>
    <message>
        <source>&quot;%1&quot; takes a type for each column of each table, not %2.</source>
        <translation>“%1”应为各表的各列指定类型，而不是 %2。</translation>
    </message>
    <message>
        <source>Write them as in { orders = { placed = &quot;timestamptz&quot; } }.</source>
        <translation>请写成 { orders = { placed = &quot;timestamptz&quot; } } 的形式。</translation>
    </message>
    <message>
        <source>&quot;%1&quot; acts as &quot;%2&quot;, who may not execute &quot;%3&quot;.</source>
        <translation>“%1”以“%2”的身份运行，而其无权执行“%3”。</translation>
    </message>
    <message>
        <source>Add &quot;%2&quot; to the execute list of &quot;%3&quot;.</source>
        <translation>请把“%2”加入“%3”的 execute 列表。</translation>
    </message>
    <message>
        <source>&quot;%1&quot; acts as &quot;%2&quot;, who may not enqueue on queue &quot;%3&quot;.</source>
        <translation>“%1”以“%2”的身份运行，而其无权向队列“%3”入队。</translation>
    </message>
    <message>
        <source>Add &quot;%2&quot; to the enqueue list of &quot;%3&quot;.</source>
        <translation>请把“%2”加入“%3”的 enqueue 列表。</translation>
    </message>
    <message>
        <source>&quot;%1&quot; uses &quot;%3&quot;, which belongs to &quot;%4&quot;, but its source queue &quot;%2&quot; has no owner.</source>
        <translation>“%1”使用了属于“%4”的“%3”，但其源队列“%2”没有所有者。</translation>
    </message>
    <message>
        <source>Give &quot;%2&quot; an owner who has the privilege.</source>
        <translation>请为“%2”指定一位具有该权限的所有者。</translation>
    </message>
    <message>
        <source>No propagation is named &quot;%1&quot;.</source>
        <translation>没有名为“%1”的连线。</translation>
    </message>
    <message>
        <source>The propagations are: %2.</source>
        <translation>现有连线：%2。</translation>
    </message>
    <message>
        <source>No capture or queue is named &quot;%1&quot;.</source>
        <translation>没有名为“%1”的捕获或队列。</translation>
    </message>
    <message>
        <source>These can be rewound: %2.</source>
        <translation>可以回退的有：%2。</translation>
    </message>
    <message>
        <source>&quot;%1&quot; can be rewound to an SCN from %3 to %4, and not to %2.</source>
        <translation>“%1”只能回退到 %3 至 %4 之间的 SCN，不能回退到 %2。</translation>
    </message>
    <message>
        <source>For a target that needs older changes, ask its apply for a new copy.</source>
        <translation>若目标需要更早的变更，请为其应用请求新副本。</translation>
    </message>
    <message>
        <source>What follows SCN %1 is sent again.</source>
        <translation>将重新发送 SCN %1 之后的内容。</translation>
    </message>
    <message>
        <source>%1 has been put back to an earlier state.</source>
        <translation>%1 已被恢复到较早的状态。</translation>
    </message>
    <message>
        <source>The apply goes on from where that stands.</source>
        <translation>应用会从该状态继续。</translation>
    </message>
    <message>
        <source>The handler &quot;%1&quot; is not valid SQL: %2.</source>
        <translation>处理程序“%1”不是有效的 SQL：%2。</translation>
    </message>
    <message>
        <source>This client&apos;s mailbox was lost. Messages of queue &quot;%1&quot; up to SCN %2 that still waited in it are gone, and newer ones follow.</source>
        <translation>此客户端的信箱已丢失。队列“%1”中截至 SCN %2 且仍在其中等待的消息已丢失，较新的消息将继续送达。</translation>
    </message>
    <message>
        <source>A handler cannot write to the virtual table &quot;%1&quot; on a node that also captures.</source>
        <translation>在同时进行捕获的节点上，处理程序不能写入虚拟表“%1”。</translation>
    </message>
    <message>
        <source>Have it write to a plain table, and let the application index that.</source>
        <translation>请让它写入普通表，再由应用程序为该表建立索引。</translation>
    </message>
    <message>
        <source>No PostgreSQL database has been chosen.</source>
        <translation>尚未选择 PostgreSQL 数据库。</translation>
    </message>
    <message>
        <source>Give a connection string, such as &quot;host=db.example.com dbname=shop user=redoweave&quot;.</source>
        <translation>请填写连接字符串，例如 &quot;host=db.example.com dbname=shop user=redoweave&quot;。</translation>
    </message>
    <message>
        <source>This is no connection string or URI that libpq can read.</source>
        <translation>这不是 libpq 能读取的连接字符串或 URI。</translation>
    </message>
    <message>
        <source>Write it as in &quot;host=db.example.com dbname=shop user=redoweave&quot;.</source>
        <translation>请仿照 &quot;host=db.example.com dbname=shop user=redoweave&quot; 书写。</translation>
    </message>
    <message>
        <source>The connection string holds a password.</source>
        <translation>连接字符串中含有密码。</translation>
    </message>
    <message>
        <source>Take it out, and put it in ~/.pgpass, in PGPASSWORD or in the desktop&apos;s keychain.</source>
        <translation>请将其移除，改放到 ~/.pgpass、PGPASSWORD 或桌面钥匙串中。</translation>
    </message>
    <message>
        <source>Cannot reach %1: %2.</source>
        <translation>无法连接 %1：%2。</translation>
    </message>
    <message>
        <source>Check that the server runs and listens there; the work then goes on by itself.</source>
        <translation>请确认服务器正在运行并在该地址监听；之后工作会自行继续。</translation>
    </message>
    <message>
        <source>%1 does not answer.</source>
        <translation>%1 没有响应。</translation>
    </message>
    <message>
        <source>Check the server and the network; the work then goes on by itself.</source>
        <translation>请检查服务器和网络；之后工作会自行继续。</translation>
    </message>
    <message>
        <source>%1 refused the connection: %2.</source>
        <translation>%1 拒绝了连接：%2。</translation>
    </message>
    <message>
        <source>Check the database&apos;s name, the role, its password, the TLS settings and pg_hba.conf.</source>
        <translation>请检查数据库名、角色、密码、TLS 设置和 pg_hba.conf。</translation>
    </message>
    <message>
        <source>%1 cannot do the work at the moment: %2 (%3).</source>
        <translation>%1 暂时无法完成该工作：%2（%3）。</translation>
    </message>
    <message>
        <source>It is tried again.</source>
        <translation>将会重试。</translation>
    </message>
    <message>
        <source>%1 refused a statement: %2 (%3).</source>
        <translation>%1 拒绝了一条语句：%2（%3）。</translation>
    </message>
    <message>
        <source>Check the topology to see what the server lacks.</source>
        <translation>请检查拓扑，查看服务器缺少什么。</translation>
    </message>
    <message>
        <source>%1 runs PostgreSQL %2.</source>
        <translation>%1 运行的是 PostgreSQL %2。</translation>
    </message>
    <message>
        <source>Use version %3 or later.</source>
        <translation>请使用 %3 或更高版本。</translation>
    </message>
    <message>
        <source>%1 is a standby, or read-only.</source>
        <translation>%1 是备库或处于只读状态。</translation>
    </message>
    <message>
        <source>Connect to the primary server.</source>
        <translation>请连接主服务器。</translation>
    </message>
    <message>
        <source>A table of %1 was altered while it was being read.</source>
        <translation>%1 的某个表在读取期间被修改。</translation>
    </message>
    <message>
        <source>It is read again.</source>
        <translation>将重新读取。</translation>
    </message>
    <message>
        <source>Some changes did not fit as a set.</source>
        <translation>部分更改无法成批应用。</translation>
    </message>
    <message>
        <source>They are applied one by one.</source>
        <translation>将逐条应用。</translation>
    </message>
    <message>
        <source>The server&apos;s %1 is %2, and capture needs %3.</source>
        <translation>服务器的 %1 为 %2，而捕获需要 %3。</translation>
    </message>
    <message>
        <source>Run this, then restart the server: %4</source>
        <translation>请执行以下语句，然后重启服务器：%4</translation>
    </message>
    <message>
        <source>Role %1 lacks %2.</source>
        <translation>角色 %1 缺少 %2。</translation>
    </message>
    <message>
        <source>As a superuser, run: %3</source>
        <translation>请以超级用户身份执行：%3</translation>
    </message>
    <message>
        <source>Role %1 does not own %2, and so cannot publish it.</source>
        <translation>角色 %1 不是 %2 的所有者，因此无法发布它。</translation>
    </message>
    <message>
        <source>The server&apos;s max_slot_wal_keep_size is not set, so a capture that stands still can fill its disk.</source>
        <translation>服务器未设置 max_slot_wal_keep_size，停滞的捕获可能占满其磁盘。</translation>
    </message>
    <message>
        <source>To lose the slot instead, run for example: %1</source>
        <translation>若宁可丢失复制槽，可执行例如：%1</translation>
    </message>
    <message>
        <source>Table &quot;%1&quot; is unlogged, so it is not replicated.</source>
        <translation>表“%1”是无日志表，不会被复制。</translation>
    </message>
    <message>
        <source>To replicate it, run: %2</source>
        <translation>若要复制它，请执行：%2</translation>
    </message>
    <message>
        <source>Table &quot;%1&quot; has no replica identity, so publishing it would make its updates and deletes fail.</source>
        <translation>表“%1”没有复制标识，发布它会导致其更新和删除失败。</translation>
    </message>
    <message>
        <source>Give it a primary key, exclude it, allow set_replica_identity = true, or run: ALTER TABLE %2 REPLICA IDENTITY FULL;</source>
        <translation>请为它添加主键、排除它、允许 set_replica_identity = true，或执行：ALTER TABLE %2 REPLICA IDENTITY FULL;</translation>
    </message>
    <message>
        <source>This needs the old value of column &quot;%2&quot;, which the server does not log for table &quot;%1&quot;.</source>
        <translation>此处需要列“%2”的旧值，而服务器不为表“%1”记录该值。</translation>
    </message>
    <message>
        <source>Allow set_replica_identity = true on capture &quot;%3&quot;, or give the table REPLICA IDENTITY FULL.</source>
        <translation>请在捕获“%3”上允许 set_replica_identity = true，或为该表设置 REPLICA IDENTITY FULL。</translation>
    </message>
    <message>
        <source>Table &quot;%1&quot; cannot be published: %2.</source>
        <translation>无法发布表“%1”：%2。</translation>
    </message>
    <message>
        <source>Check the topology to see the grant that is missing, or exclude the table.</source>
        <translation>请检查拓扑以查看缺少的授权，或排除该表。</translation>
    </message>
    <message>
        <source>The _redoweave tables cannot be created in %1: %2.</source>
        <translation>无法在 %1 中创建 _redoweave 表：%2。</translation>
    </message>
    <message>
        <source>The role needs CREATE on schema public.</source>
        <translation>该角色需要 public 模式上的 CREATE 权限。</translation>
    </message>
    <message>
        <source>A rewritten table cannot be given files that are free of its old values: %1.</source>
        <translation>无法为重写的表生成不含旧值的新文件：%1。</translation>
    </message>
    <message>
        <source>Make the apply&apos;s role an owner of the table, or remove what is in the way.</source>
        <translation>请让应用所用的角色成为该表的所有者，或排除上述障碍。</translation>
    </message>
    <message>
        <source>Role %1 may not silence triggers and foreign keys, as an apply must.</source>
        <translation>角色 %1 无权停用触发器和外键，而应用必须这样做。</translation>
    </message>
    <message>
        <source>As a superuser, run: GRANT SET ON PARAMETER session_replication_role TO %1;</source>
        <translation>请以超级用户身份执行：GRANT SET ON PARAMETER session_replication_role TO %1;</translation>
    </message>
    <message>
        <source>The replication slot or publication &quot;%2&quot; of %1 was lost, replaced or moved on, so changes may be missing.</source>
        <translation>%1 的复制槽或发布“%2”已丢失、被替换或被推进，可能缺少更改。</translation>
    </message>
    <message>
        <source>While this capture stands still, the server keeps its log for it.</source>
        <translation>此捕获停止期间，服务器会为它保留日志。</translation>
    </message>
    <message>
        <source>Watch the size of that log, or remove the capture.</source>
        <translation>请留意该日志的大小，或移除此捕获。</translation>
    </message>
    <message>
        <source>Queue &quot;%1&quot; is full, and the server keeps its log meanwhile.</source>
        <translation>队列“%1”已满，期间服务器会保留日志。</translation>
    </message>
    <message>
        <source>The slot of a capture that was removed is still on its server: %1</source>
        <translation>已移除捕获的复制槽仍留在服务器上：%1</translation>
    </message>
    <message>
        <source>Its removal is tried again while the engine runs.</source>
        <translation>引擎运行期间会重试删除。</translation>
    </message>
    <message>
        <source>The slot and publication of the former capture &quot;%1&quot; have been removed.</source>
        <translation>原捕获“%1”的复制槽和发布已删除。</translation>
    </message>
    <message>
        <source>At the origin, ALTER TABLE changed the type of column &quot;%2&quot; of table &quot;%1&quot; from %3 to %4.</source>
        <translation>源端的 ALTER TABLE 将表“%1”的列“%2”的类型从 %3 改为 %4。</translation>
    </message>
    <message>
        <source>Retry the error to make that change here too, or delete it to keep the table as it is.</source>
        <translation>重试该错误即可在此处做同样的更改，删除它则保持表不变。</translation>
    </message>
    <message>
        <source>At the origin, ALTER TYPE or ALTER DOMAIN changed %3, which column &quot;%2&quot; of table &quot;%1&quot; has.</source>
        <translation>源端的 ALTER TYPE 或 ALTER DOMAIN 更改了 %3，表“%1”的列“%2”使用该类型。</translation>
    </message>
    <message>
        <source>Make the same change here, then retry the error.</source>
        <translation>请在此处做同样的更改，然后重试该错误。</translation>
    </message>
    <message>
        <source>At the origin, ALTER TABLE changed the key of table &quot;%1&quot; from %2 to %3.</source>
        <translation>源端的 ALTER TABLE 将表“%1”的键从 %2 改为 %3。</translation>
    </message>
    <message>
        <source>At the origin, DROP TABLE removed table &quot;%1&quot;.</source>
        <translation>源端的 DROP TABLE 删除了表“%1”。</translation>
    </message>
    <message>
        <source>In table &quot;%1&quot;, the row with %2 has %4 in column &quot;%3&quot;, which type %5 cannot hold exactly.</source>
        <translation>在表“%1”中，%2 的行在列“%3”中的值为 %4，类型 %5 无法精确保存该值。</translation>
    </message>
    <message>
        <source>In table &quot;%1&quot;, the target refused the row with %2: %3.</source>
        <translation>在表“%1”中，目标拒绝了 %2 的行：%3。</translation>
    </message>
    <message>
        <source>The names &quot;%1&quot; and &quot;%2&quot; are one and the same to the target&apos;s database.</source>
        <translation>名称“%1”和“%2”在目标数据库中无法区分。</translation>
    </message>
    <message>
        <source>The target has no type &quot;%3&quot;, which is chosen for column &quot;%2&quot; of table &quot;%1&quot;.</source>
        <translation>目标没有类型“%3”，而表“%1”的列“%2”选用了它。</translation>
    </message>
    <message>
        <source>Correct it, or create the type.</source>
        <translation>请更正，或创建该类型。</translation>
    </message>
    <message>
        <source>No column &quot;%2&quot; of a table &quot;%1&quot; comes to this apply.</source>
        <translation>没有表“%1”的列“%2”到达此应用。</translation>
    </message>
    <message>
        <source>Correct the names, which are those at the target.</source>
        <translation>请更正名称，这里应使用目标端的名称。</translation>
    </message>
    <message>
        <source>Node &quot;%1&quot; has two databases.</source>
        <translation>节点“%1”设置了两个数据库。</translation>
    </message>
    <message>
        <source>Keep one of them.</source>
        <translation>请只保留其中一个。</translation>
    </message>
    <message>
        <source>The nodes &quot;%1&quot; and &quot;%2&quot; are the same database, %3.</source>
        <translation>节点“%1”和“%2”是同一个数据库：%3。</translation>
    </message>
    <message>
        <source>Choose another database for one of them.</source>
        <translation>请为其中一个另选数据库。</translation>
    </message>
    <message>
        <source>No node is on site &quot;%1&quot;.</source>
        <translation>没有节点位于站点“%1”。</translation>
    </message>
    <message>
        <source>The sites are: %2.</source>
        <translation>现有站点：%2。</translation>
    </message>
    <message>
        <source>Node &quot;%1&quot; has no site, though other nodes have one.</source>
        <translation>节点“%1”没有站点，而其他节点有。</translation>
    </message>
    <message>
        <source>Give it the site of the machine that is to run it.</source>
        <translation>请为它指定将运行它的机器所在的站点。</translation>
    </message>
    <message>
        <source>&quot;%1&quot; leads from site &quot;%2&quot; to site &quot;%3&quot;, and has no bus.</source>
        <translation>“%1”从站点“%2”通往站点“%3”，但没有总线。</translation>
    </message>
    <message>
        <source>Add a [bus] section with the url of its servers.</source>
        <translation>请添加 [bus] 段并填写其服务器的 url。</translation>
    </message>
    <message>
        <source>&quot;%1&quot; takes a table with a url, not %2.</source>
        <translation>“%1”应为含 url 的表，而不是 %2。</translation>
    </message>
    <message>
        <source>Write it as in { url = &quot;10.0.0.5:4222&quot; }.</source>
        <translation>请写成 { url = &quot;10.0.0.5:4222&quot; } 的形式。</translation>
    </message>
    <message>
        <source>The url of a bus cannot be &quot;%1&quot;.</source>
        <translation>总线的 url 不能是“%1”。</translation>
    </message>
    <message>
        <source>Write one or more like &quot;10.0.0.5:4222&quot; or &quot;tls://bus.example:4222&quot;, with commas between.</source>
        <translation>请写一个或多个形如 &quot;10.0.0.5:4222&quot; 或 &quot;tls://bus.example:4222&quot; 的地址，以逗号分隔。</translation>
    </message>
    <message>
        <source>A bus keeps from 1 to 5 replicas, not %1.</source>
        <translation>总线的副本数应为 1 到 5，而不是 %1。</translation>
    </message>
    <message>
        <source>A bus needs both &quot;certificate&quot; and &quot;key&quot;, or neither.</source>
        <translation>总线的“certificate”和“key”必须同时提供或同时省略。</translation>
    </message>
    <message>
        <source>The bus at %1 cannot be used: %2.</source>
        <translation>无法使用位于 %1 的总线：%2。</translation>
    </message>
    <message>
        <source>Check that NATS runs there with JetStream, and the network; the work then goes on by itself.</source>
        <translation>请检查 NATS 是否已启用 JetStream 并在运行，以及网络是否正常；之后会自动继续。</translation>
    </message>
    <message>
        <source>The bus at %1 refused this site: %2.</source>
        <translation>位于 %1 的总线拒绝了此站点：%2。</translation>
    </message>
    <message>
        <source>Check the credentials and certificates, and their permissions on the server.</source>
        <translation>请检查凭据和证书，以及它们在服务器上的权限。</translation>
    </message>
    <message>
        <source>The bus at %1 has no room for more of &quot;%2&quot;.</source>
        <translation>位于 %1 的总线已没有空间容纳“%2”的更多数据。</translation>
    </message>
    <message>
        <source>Let the far site take what is there, or give the bus more storage.</source>
        <translation>请让远端站点取走已有数据，或为总线增加存储空间。</translation>
    </message>
    <message>
        <source>Site &quot;%1&quot; has been unreachable since %2.</source>
        <translation>站点“%1”自 %2 起无法联系。</translation>
    </message>
    <message>
        <source>Start its engine, or check its way to the bus. Nothing is lost meanwhile.</source>
        <translation>请启动它的引擎，或检查它到总线的网络。期间不会丢失任何数据。</translation>
    </message>
    <message>
        <source>Sites &quot;%2&quot; and &quot;%3&quot; have different topologies for &quot;%1&quot;.</source>
        <translation>站点“%2”和“%3”对“%1”的拓扑定义不一致。</translation>
    </message>
    <message>
        <source>Give both the same file, and reload them.</source>
        <translation>请让两者使用同一份文件并重新加载。</translation>
    </message>
    <message>
        <source>Site &quot;%1&quot; sends format %2, and this release of Redoweave reads up to format %3.</source>
        <translation>站点“%1”发送的格式为 %2，而此版本的 Redoweave 最高只能读取格式 %3。</translation>
    </message>
    <message>
        <source>Upgrade Redoweave here.</source>
        <translation>请升级此处的 Redoweave。</translation>
    </message>
    <message>
        <source>A damaged or oversized frame from site &quot;%1&quot; was passed over. What it held is sent again.</source>
        <translation>已跳过来自站点“%1”的一个损坏或过大的帧。其内容会重新发送。</translation>
    </message>
    <message>
        <source>Another engine on this bus also runs site &quot;%1&quot;.</source>
        <translation>此总线上的另一个引擎也在运行站点“%1”。</translation>
    </message>
    <message>
        <source>Stop one of them. If they belong to different topologies, give each bus section a name.</source>
        <translation>请停止其中一个。若它们属于不同的拓扑，请为各自的 bus 段设置 name。</translation>
    </message>
    <message>
        <source>&quot;%1&quot; is on site &quot;%2&quot;.</source>
        <translation>“%1”位于站点“%2”。</translation>
    </message>
    <message>
        <source>Run this command there.</source>
        <translation>请在该站点运行此命令。</translation>
    </message>
    <message>
        <source>Site &quot;%1&quot; did not answer.</source>
        <translation>站点“%1”没有应答。</translation>
    </message>
    <message>
        <source>See whether it is reachable, and whether this site may send it commands.</source>
        <translation>请检查它是否可达，以及此站点是否有权向它发送命令。</translation>
    </message>
    <message>
        <source>The answer of site &quot;%1&quot; is too large for the bus.</source>
        <translation>站点“%1”的应答太大，无法通过总线传送。</translation>
    </message>
    <message>
        <source>Its lag is over %1.</source>
        <translation>其延迟超过 %1。</translation>
    </message>
    <message>
        <source>Its backlog is over %1 messages.</source>
        <translation>其积压超过 %1 条消息。</translation>
    </message>
    <message>
        <source>What it shows of &quot;%1&quot; is older than %2.</source>
        <translation>它所反映的“%1”的数据已比 %2 更旧。</translation>
    </message>
    <message>
        <source>It has more than %1 transactions in its error queue.</source>
        <translation>其错误队列中的事务超过 %1 个。</translation>
    </message>
    <message>
        <source>It is back within its thresholds.</source>
        <translation>已恢复到阈值以内。</translation>
    </message>
    <message>
        <source>&quot;%1&quot; has been away for longer than its max_hold, so changes are no longer kept for it.</source>
        <translation>“%1”离线的时间已超过其 max_hold，因此不再为它保留变更。</translation>
    </message>
    <message>
        <source>It needs a new copy when it comes back.</source>
        <translation>它恢复后需要新的副本。</translation>
    </message>
    <message>
        <source>Metrics cannot be served at %1.</source>
        <translation>无法在 %1 提供指标。</translation>
    </message>
    <message>
        <source>Choose a free port on an address of this machine.</source>
        <translation>请选择本机地址上的一个空闲端口。</translation>
    </message>
    <message>
        <source>Site &quot;%1&quot; does not accept a topology over the bus.</source>
        <translation>站点“%1”不接受通过总线下发的拓扑。</translation>
    </message>
    <message>
        <source>Start its engine with --accept-deploy, or copy the file there.</source>
        <translation>请用 --accept-deploy 启动它的引擎，或把文件复制过去。</translation>
    </message>
    <message>
        <source>No engine runs a site of this topology here.</source>
        <translation>此处没有引擎在运行该拓扑的站点。</translation>
    </message>
    <message>
        <source>Start one with run --site.</source>
        <translation>请用 run --site 启动一个。</translation>
    </message>
    <message>
        <source>The buffer of a bus must be 64KB or more.</source>
        <translation>总线的 buffer 不能小于 64KB。</translation>
    </message>
    <message>
        <source>The bus needs %1, which cannot be read.</source>
        <translation>总线需要 %1，但无法读取该文件。</translation>
    </message>
    <message>
        <source>Metrics cannot be served at &quot;%1&quot;.</source>
        <translation>无法在“%1”提供指标。</translation>
    </message>
    <message>
        <source>Give a port, such as 9464, or an address and a port, such as 10.0.0.5:9464.</source>
        <translation>请给出端口（如 9464），或地址加端口（如 10.0.0.5:9464）。</translation>
    </message>
    <message>
        <source>Ask a target for a new copy, or resume the capture. It then goes on from the present, and every target needs a copy. Set instantiate to &quot;replace&quot; first, if rows were changed or deleted meanwhile.</source>
        <translation>请为某个目标请求新副本，或恢复该捕获。之后它会从当前位置继续，且每个目标都需要新副本。若期间有行被修改或删除，请先把 instantiate 设为 &quot;replace&quot;。</translation>
    </message>
    <message>
        <source>Rename one of them, or exclude it.</source>
        <translation>请重命名其中之一，或将其排除。</translation>
    </message>
    <message>
        <source>A member cannot be named &quot;%1&quot;.</source>
        <translation>成员不能命名为“%1”。</translation>
    </message>
    <message>
        <source>Use letters, digits, _ and -, since the name goes into paths and SQL.</source>
        <translation>请使用字母、数字、_ 和 -，因为该名称会写入路径和 SQL。</translation>
    </message>
    <message>
        <source>The member &quot;%1&quot; is listed twice.</source>
        <translation>成员“%1”列出了两次。</translation>
    </message>
    <message>
        <source>Names must differ in more than their case.</source>
        <translation>名称不能仅有大小写之别。</translation>
    </message>
    <message>
        <source>The groups &quot;%1&quot; and &quot;%2&quot; are wired member to member, and only one has &quot;%3&quot;.</source>
        <translation>组“%1”与“%2”按成员一一相连，但只有其中一个包含“%3”。</translation>
    </message>
    <message>
        <source>Give both the same members, or put a relay between them.</source>
        <translation>请让两者的成员相同，或在其间加入中转。</translation>
    </message>
    <message>
        <source>{member} stands for nothing here, since &quot;%1&quot; has no members.</source>
        <translation>“%1”没有成员，因此这里的 {member} 没有所指。</translation>
    </message>
    <message>
        <source>List some, as in members = [&quot;north&quot;, &quot;south&quot;], or write a name in its place.</source>
        <translation>请列出成员，如 members = [&quot;north&quot;, &quot;south&quot;]，或在该处写上名称。</translation>
    </message>
    <message>
        <source>{member} is taken as plain text in these rules, since &quot;%1&quot; touches no group.</source>
        <translation>“%1”不涉及任何组，因此这些规则中的 {member} 按普通文本处理。</translation>
    </message>
    <message>
        <source>&quot;%1&quot; exists once for each member of a group.</source>
        <translation>“%1”在组的每个成员上各有一个。</translation>
    </message>
    <message>
        <source>Name one of them, such as %2.</source>
        <translation>请指定其中一个，例如 %2。</translation>
    </message>
    <message>
        <source>This was not done for the members of &quot;%1&quot; whose sites are out of reach: %2.</source>
        <translation>“%1”中站点无法连通的成员未执行此操作：%2。</translation>
    </message>
    <message>
        <source>It was done for any others. Repeat it when those sites are back.</source>
        <translation>其余成员均已执行。请在这些站点恢复后重试。</translation>
    </message>
    <message>
        <source>No element is named &quot;%1&quot;.</source>
        <translation>没有名为“%1”的元素。</translation>
    </message>
    <message>
        <source>The elements are: %2.</source>
        <translation>现有元素：%2。</translation>
    </message>
    <message>
        <source>No node is named &quot;%1&quot;.</source>
        <translation>没有名为“%1”的节点。</translation>
    </message>
    <message>
        <source>The nodes are: %2.</source>
        <translation>现有节点：%2。</translation>
    </message>
    <message>
        <source>&quot;%1&quot; is now named &quot;%2&quot;.</source>
        <translation>“%1”已改名为“%2”。</translation>
    </message>
    <message>
        <source>&quot;%1&quot; and &quot;%2&quot; would both keep their state under the name &quot;%3&quot;.</source>
        <translation>“%1”和“%2”都会以名称“%3”保存状态。</translation>
    </message>
    <message>
        <source>Give the newer of them another name, or a stored_as that nothing has had.</source>
        <translation>请给较新的那个换一个名称，或为它设置一个从未用过的 stored_as。</translation>
    </message>
    <message>
        <source>A pattern in a rule&apos;s origin fits only one of &quot;%1&quot; and &quot;%2&quot;.</source>
        <translation>某条规则的起源模式只匹配“%1”和“%2”中的一个。</translation>
    </message>
    <message>
        <source>Choose a name that it treats alike, or first have the rule name its nodes in full.</source>
        <translation>请选择一个匹配结果相同的名称，或先在规则中写出节点的全名。</translation>
    </message>
    <message>
        <source>&quot;%1&quot; is a member of a group, and cannot be renamed alone.</source>
        <translation>“%1”是组的成员，不能单独改名。</translation>
    </message>
    <message>
        <source>Rename &quot;%2&quot; for all members, or retire this one and add it anew.</source>
        <translation>请为所有成员重命名“%2”，或让此成员退役后重新添加。</translation>
    </message>
    <message>
        <source>The edit would leave %1 undelivered messages with no way on: %2.</source>
        <translation>此修改会使 %1 条未送达的消息无路可走：%2。</translation>
    </message>
    <message>
        <source>Undo it, and then use rename for a new name, or retire to take a node out. To lose those messages instead, repeat the command with --discard.</source>
        <translation>请撤销修改，然后用 rename 改名，或用 retire 让节点退役。若要丢弃这些消息，请加上 --discard 重新执行命令。</translation>
    </message>
    <message>
        <source>%1 has edits that its engine has not taken up.</source>
        <translation>%1 中有引擎尚未采用的修改。</translation>
    </message>
    <message>
        <source>Run or reload it first, or undo them.</source>
        <translation>请先运行或重新加载它，或撤销这些修改。</translation>
    </message>
    <message>
        <source>&quot;%1&quot; is the only node, so it cannot be retired.</source>
        <translation>“%1”是唯一的节点，不能退役。</translation>
    </message>
    <message>
        <source>Site &quot;%1&quot; runs without --accept-deploy, so no other site may change its file.</source>
        <translation>站点“%1”运行时未加 --accept-deploy，其他站点不能修改它的文件。</translation>
    </message>
    <message>
        <source>Site &quot;%1&quot; has no node left.</source>
        <translation>站点“%1”已没有节点。</translation>
    </message>
    <message>
        <source>Its engine can be stopped for good.</source>
        <translation>可以永久停止它的引擎。</translation>
    </message>
    <message>
        <source>The stream of the former propagation &quot;%1&quot; is still on the bus: %2</source>
        <translation>原连线“%1”的流仍留在总线上：%2</translation>
    </message>
    <message>
        <source>Unless the other site deletes it, do so with the tools of the bus.</source>
        <translation>如果对方站点没有删除它，请用总线的工具删除。</translation>
    </message>
    <message>
        <source>No captured database has a table &quot;%1&quot;, and no change to one is kept.</source>
        <translation>没有任何被捕获的数据库含有表“%1”，也没有保留对它的变更。</translation>
    </message>
    <message>
        <source>Name it as its source or one of its targets does.</source>
        <translation>请使用它在源端或某个目标端的名称。</translation>
    </message>
    <message>
        <source>A row of &quot;%1&quot; is found by %2, so the number of values must be %3, not %4.</source>
        <translation>“%1”的行由 %2 确定，因此值的个数应为 %3，而不是 %4。</translation>
    </message>
    <message>
        <source>Give one value for each, or name other columns to go by.</source>
        <translation>请为每一列给出一个值，或指定用其他列查找。</translation>
    </message>
    <message>
        <source>Table &quot;%1&quot; has no column &quot;%2&quot;.</source>
        <translation>表“%1”没有列“%2”。</translation>
    </message>
    <message>
        <source>Its columns are: %3.</source>
        <translation>它的列有：%3。</translation>
    </message>
    <message>
        <source>&quot;%1&quot; has no such row now, and no change that &quot;%2&quot; has sent mentions one.</source>
        <translation>“%1”现在没有这一行，“%2”发送过的变更也都没有提到它。</translation>
    </message>
    <message>
        <source>&quot;%1&quot; has no such row now, and no change after SCN %3 mentions one. &quot;%2&quot; no longer keeps the earlier ones.</source>
        <translation>“%1”现在没有这一行，SCN %3 之后的变更也都没有提到它。“%2”已不再保留更早的变更。</translation>
    </message>
    <message>
        <source>A longer retention keeps more.</source>
        <translation>延长保留时间可以保留更多。</translation>
    </message>
    <message>
        <source>Older changes of &quot;%1&quot; that are left out: %2.</source>
        <translation>“%1”未列出的较早变更：%2。</translation>
    </message>
    <message>
        <source>No change that is kept mentions this row. This is what the present rules would do with it.</source>
        <translation>保留的变更都没有提到这一行。以下是现行规则会对它做的处理。</translation>
    </message>
    <message>
        <source>The source has changed this row since its last change that is kept.</source>
        <translation>在保留的最后一次变更之后，源端又修改了这一行。</translation>
    </message>
    <message>
        <source>It was applied here and captured again, having passed %1.</source>
        <translation>它经过 %1，在此应用后被再次捕获。</translation>
    </message>
    <message>
        <source>It changes the key from %1 to %2. Trace the other one for the rest of its way.</source>
        <translation>它把键从 %1 改为 %2。请追踪另一个键以查看其余经过。</translation>
    </message>
    <message>
        <source>The archive has the row only as this rule left it.</source>
        <translation>归档中只有经此规则转换后的行。</translation>
    </message>
    <message>
        <source>No propagation leads from here to an apply.</source>
        <translation>没有连线从这里通向应用。</translation>
    </message>
    <message>
        <source>A negative rule matches it.</source>
        <translation>有一条否定规则与它匹配。</translation>
    </message>
    <message>
        <source>No positive rule names this table and origin.</source>
        <translation>没有肯定规则指定此表和来源。</translation>
    </message>
    <message>
        <source>The row is outside the subset: %1</source>
        <translation>该行不在子集内：%1</translation>
    </message>
    <message>
        <source>The condition is not true of it: %1</source>
        <translation>它不满足条件：%1</translation>
    </message>
    <message>
        <source>The rule is for other operations, or for another tag.</source>
        <translation>该规则针对的是其他操作或其他标签。</translation>
    </message>
    <message>
        <source>It changes no value that the rule keeps.</source>
        <translation>它没有改变该规则保留的任何值。</translation>
    </message>
    <message>
        <source>The row enters the subset, so the update becomes an insert.</source>
        <translation>该行进入子集，因此更新变为插入。</translation>
    </message>
    <message>
        <source>The row leaves the subset, so the update becomes a delete.</source>
        <translation>该行离开子集，因此更新变为删除。</translation>
    </message>
    <message>
        <source>The row moves from one rule&apos;s subset to another&apos;s.</source>
        <translation>该行从一条规则的子集移到另一条规则的子集。</translation>
    </message>
    <message>
        <source>It has passed &quot;%1&quot; already, and is never sent back.</source>
        <translation>它已经过“%1”，不会再被送回。</translation>
    </message>
    <message>
        <source>These are the rules as they were then. They have been edited since.</source>
        <translation>这是当时的规则，之后已被修改。</translation>
    </message>
    <message>
        <source>It is switched off.</source>
        <translation>它已被关闭。</translation>
    </message>
    <message>
        <source>Its window opens at %1.</source>
        <translation>它的时间窗将于 %1 打开。</translation>
    </message>
    <message>
        <source>No engine is running.</source>
        <translation>没有引擎在运行。</translation>
    </message>
    <message>
        <source>It is on its way.</source>
        <translation>它正在途中。</translation>
    </message>
    <message>
        <source>It waits behind a failure, which follows.</source>
        <translation>它因下述故障而等待。</translation>
    </message>
    <message>
        <source>It came before this apply&apos;s first copy, which brings the row as it was by then.</source>
        <translation>它发生在此应用的首次拷贝之前，该拷贝会带来这一行当时的状态。</translation>
    </message>
    <message>
        <source>It came before this apply joined, and the apply takes only later changes.</source>
        <translation>它发生在此应用加入之前，而此应用只接收之后的变更。</translation>
    </message>
    <message>
        <source>It is in the error queue as %1.</source>
        <translation>它在错误队列中，编号为 %1。</translation>
    </message>
    <message>
        <source>Its transaction failed, and error %1 was deleted.</source>
        <translation>它的事务失败了，错误 %1 已被删除。</translation>
    </message>
    <message>
        <source>The rule&apos;s handler ran in its place.</source>
        <translation>规则的处理器代替它执行了。</translation>
    </message>
    <message>
        <source>It was put on queue &quot;%1&quot;.</source>
        <translation>它已被放入队列“%1”。</translation>
    </message>
    <message>
        <source>The rule does not have it executed.</source>
        <translation>该规则不执行它。</translation>
    </message>
    <message>
        <source>It met a conflict, which &quot;%1&quot; decided in its favour.</source>
        <translation>它遇到冲突，“%1”判定以它为准。</translation>
    </message>
    <message>
        <source>It met a conflict, which &quot;%1&quot; decided in favour of the target.</source>
        <translation>它遇到冲突，“%1”判定以目标端为准。</translation>
    </message>
    <message>
        <source>It met a conflict, and &quot;%1&quot; kept some of both sides.</source>
        <translation>它遇到冲突，“%1”保留了双方的部分内容。</translation>
    </message>
    <message>
        <source>&quot;%1&quot; has the row.</source>
        <translation>“%1”有这一行。</translation>
    </message>
    <message>
        <source>&quot;%1&quot; does not have the row now.</source>
        <translation>“%1”现在没有这一行。</translation>
    </message>
    <message>
        <source>Something else has removed it. A new copy or a repair brings it back.</source>
        <translation>它已被其他操作删除。重新拷贝或修复可以恢复它。</translation>
    </message>
    <message>
        <source>The rules admit the row, but &quot;%1&quot; does not have it.</source>
        <translation>规则允许这一行通过，但“%1”没有它。</translation>
    </message>
    <message>
        <source>A new copy or a repair brings it.</source>
        <translation>重新拷贝或修复可以补上它。</translation>
    </message>
    <message>
        <source>&quot;%1&quot; has a row with this key again.</source>
        <translation>“%1”又有了一行具有此键的数据。</translation>
    </message>
    <message>
        <source>Table &quot;%1&quot; is not compared: a rule of &quot;%2&quot; has `%3`, so what arrives does not follow from the origin&apos;s present rows.</source>
        <translation>未比对表“%1”：“%2”的某条规则带有 `%3`，因此到达的内容无法由起源当前的行推出。</translation>
    </message>
    <message>
        <source>Table &quot;%1&quot; is not compared: its rows arrive with different sets of columns.</source>
        <translation>未比对表“%1”：其各行到达时所带的列不同。</translation>
    </message>
    <message>
        <source>Table &quot;%1&quot; is not compared: &quot;%2&quot; also holds rows from &quot;%3&quot; in it, which do not arrive here like its own.</source>
        <translation>未比对表“%1”：“%2”的该表中还有来自“%3”的行，它们不会像其自身的行那样到达这里。</translation>
    </message>
    <message>
        <source>Table &quot;%1&quot; is not compared: it is replicated both ways, and a rule changes its values, so the two sides are meant to differ.</source>
        <translation>未比对表“%1”：它是双向复制的，且有规则会改变其值，两侧本就不同。</translation>
    </message>
    <message>
        <source>Table &quot;%1&quot; is not compared: a copy from &quot;%2&quot; has yet to end.</source>
        <translation>未比对表“%1”：来自“%2”的拷贝尚未结束。</translation>
    </message>
    <message>
        <source>Compare again after it.</source>
        <translation>请在其结束后再比对。</translation>
    </message>
    <message>
        <source>Table &quot;%1&quot; is not compared: a change to its definition, or to rows that the log does not name, is on its way.</source>
        <translation>未比对表“%1”：对其定义或对日志未指明的行的变更仍在途中。</translation>
    </message>
    <message>
        <source>Compare again once that has been applied.</source>
        <translation>请在该变更应用后再比对。</translation>
    </message>
    <message>
        <source>Extra rows in table &quot;%1&quot; are no differences: the rules of &quot;%2&quot; keep deleted rows.</source>
        <translation>表“%1”中多余的行不算差异：“%2”的规则会保留已删除的行。</translation>
    </message>
    <message>
        <source>Extra rows in table &quot;%1&quot; are no differences: &quot;%2&quot; fills it too.</source>
        <translation>表“%1”中多余的行不算差异：“%2”也向其写入。</translation>
    </message>
    <message>
        <source>Column &quot;%2&quot; of table &quot;%1&quot; is not compared: its rule gives another value each time.</source>
        <translation>未比对表“%1”的列“%2”：其规则每次给出的值都不同。</translation>
    </message>
    <message>
        <source>Transactions in the error queue count as delivered, so their rows may be among the differences.</source>
        <translation>错误队列中的事务视为已送达，因此它们的行可能出现在差异中。</translation>
    </message>
    <message>
        <source>After a repair, delete those errors rather than retry them.</source>
        <translation>修复之后，请删除这些错误，而不要重试。</translation>
    </message>
    <message>
        <source>A repair creates and fills it.</source>
        <translation>修复会创建并填充它。</translation>
    </message>
    <message>
        <source>Table &quot;%1&quot; has not been repaired in full.</source>
        <translation>表“%1”未被完全修复。</translation>
    </message>
    <message>
        <source>Remove the cause that follows, and repair again.</source>
        <translation>请排除随后列出的原因，再次修复。</translation>
    </message>
    <message>
        <source>No captured change has been replicated to &quot;%1&quot; yet, so there is nothing to compare.</source>
        <translation>尚无捕获的变更复制到“%1”，因此无可比对。</translation>
    </message>
    <message>
        <source>Run the topology first.</source>
        <translation>请先运行此拓扑。</translation>
    </message>
    <message>
        <source>No origin sends a table &quot;%1&quot; to this target.</source>
        <translation>没有起源向此目标发送表“%1”。</translation>
    </message>
    <message>
        <source>Name it as the target does: %2.</source>
        <translation>请使用目标中的表名：%2。</translation>
    </message>
    <message>
        <source>The comparison was given up, because an engine stopped or reloaded its file.</source>
        <translation>比对已中止，因为某个引擎已停止或重新加载了文件。</translation>
    </message>
    <message>
        <source>Compare again.</source>
        <translation>请重新比对。</translation>
    </message>
    <message>
        <source>Capture &quot;%1&quot; no longer keeps the changes after SCN %2, which the comparison needs.</source>
        <translation>捕获“%1”已不再保留 SCN %2 之后的变更，而比对需要它们。</translation>
    </message>
    <message>
        <source>Compare again. If its queue is full, raise `max_size` first.</source>
        <translation>请重新比对。如果其队列已满，请先调高 `max_size`。</translation>
    </message>
    <message>
        <source>The server of &quot;%1&quot; gave no snapshot in %2 s. It waits for each transaction that is writing.</source>
        <translation>“%1”的服务器在 %2 秒内未给出快照。它要等待每个正在写入的事务。</translation>
    </message>
    <message>
        <source>Compare again when the long transaction has ended.</source>
        <translation>请在长事务结束后重新比对。</translation>
    </message>
    <message>
        <source>Nothing was repaired, because the target&apos;s progress or its errors changed meanwhile.</source>
        <translation>未做任何修复，因为目标的进度或错误在此期间发生了变化。</translation>
    </message>
    <message>
        <source>Repair again.</source>
        <translation>请再次修复。</translation>
    </message>
    <message>
        <source>Another repair of &quot;%1&quot; is under way.</source>
        <translation>“%1”的另一次修复正在进行。</translation>
    </message>
    <message>
        <source>Let it end first.</source>
        <translation>请先等它结束。</translation>
    </message>
    <message>
        <source>Column &quot;%2&quot; of table &quot;%1&quot; is not compared: an `additive` handler adds up several origins&apos; changes in it.</source>
        <translation>未比对表“%1”的列“%2”：`additive` 处理器在该列中累加多个起源的变更。</translation>
    </message>
    <message>
        <source>Retry or delete those errors first.</source>
        <translation>请先重试或删除这些错误。</translation>
    </message>
    <message>
        <source>Table &quot;%1&quot; cannot be repaired yet: &quot;%2&quot; has changes from &quot;%3&quot; in its error queue, which a repair could undo here.</source>
        <translation>暂时无法修复表“%1”：“%2”的错误队列中有来自“%3”的变更，修复可能会在此处撤销它们。</translation>
    </message>
    <message>
        <source>The copies that are kept were for other targets. This is what the present rules would do with the row.</source>
        <translation>保留的拷贝是为其他目标端而做的。以下是现行规则对该行的处理方式。</translation>
    </message>
    <message>
        <source>No change that is kept mentions this row, and no target has it. If it is new, it has yet to be mined.</source>
        <translation>保留的变更中没有提到该行，目标端也都没有它。如果它是新行，则尚未被挖掘。</translation>
    </message>
    <message>
        <source>Otherwise a new copy or a repair brings it.</source>
        <translation>否则，重新拷贝或修复可以补上它。</translation>
    </message>
    <message>
        <source>From here on the row has other values than those asked for, and is not followed.</source>
        <translation>此后该行的值与所查的值不同，不再继续追踪。</translation>
    </message>
    <message>
        <source>The first copy for &quot;%1&quot; has yet to bring it.</source>
        <translation>“%1”的首次拷贝尚未带来该行。</translation>
    </message>
    <message>
        <source>It may have come further, but that could not be asked.</source>
        <translation>它可能已走得更远，但无法查询。</translation>
    </message>
    <message>
        <source>Add the column as the origin has it, and then repair.</source>
        <translation>请按起源中的定义添加该列，然后修复。</translation>
    </message>
    <message>
        <source>Column &quot;%2&quot; of table &quot;%1&quot; has another type than at the origin, and loses a part of some values.</source>
        <translation>表“%1”的列“%2”与起源中的类型不同，会丢失某些值的一部分。</translation>
    </message>
    <message>
        <source>Give it the origin&apos;s type, and then repair.</source>
        <translation>请将它改为起源中的类型，然后修复。</translation>
    </message>
    <message>
        <source>The comparison was given up, because a capture that it reads is not running.</source>
        <translation>比对已放弃，因为它所读取的捕获没有运行。</translation>
    </message>
    <message>
        <source>Table &quot;%1&quot; differs from its origin. Rows missing: %2, different: %3, extra: %4.</source>
        <translation>表“%1”与其起源不一致。缺失的行：%2，不同的行：%3，多余的行：%4。</translation>
    </message>
    <message>
        <source>Compare to see the rows, and repair to mend them.</source>
        <translation>请比对以查看这些行，并修复它们。</translation>
    </message>
    <message>
        <source>Differences in table &quot;%1&quot; raise no alert while an error queue has changes to those rows.</source>
        <translation>错误队列中还有对这些行的变更时，表“%1”中的差异不会引发告警。</translation>
    </message>
    <message>
        <source>Differences in table &quot;%1&quot; raise no alert: a rule&apos;s handler writes to it too.</source>
        <translation>表“%1”中的差异不会引发告警：某条规则的处理器也会写入它。</translation>
    </message>
    <message>
        <source>Different values in table &quot;%1&quot; raise no alert where a conflict handler may have kept the target&apos;s own.</source>
        <translation>在冲突处理器可能保留了目标自身值的地方，表“%1”中不同的值不会引发告警。</translation>
    </message>
    <message>
        <source>And %1 more.</source>
        <translation>另有 %1 个。</translation>
    </message>
    <message>
        <source>Compare to see all.</source>
        <translation>请比对以查看全部。</translation>
    </message>
    <message>
        <source>Its target cannot be verified: each attempt fails.</source>
        <translation>无法校验它的目标：每次尝试都失败。</translation>
    </message>
    <message>
        <source>Remove the cause that follows.</source>
        <translation>请消除下面所述的原因。</translation>
    </message>
    <message>
        <source>The verification gave way to a program that its read of &quot;%1&quot; kept waiting.</source>
        <translation>校验已让路，因为它对“%1”的读取使另一个程序在等待。</translation>
    </message>
    <message>
        <source>It is tried again. If this goes on with a SQLite database, put that in WAL mode.</source>
        <translation>稍后会重试。如果 SQLite 数据库持续如此，请将它改为 WAL 模式。</translation>
    </message>
    <message>
        <source>A verification is due, and waits until the apply runs and has its copy.</source>
        <translation>校验已到期，正在等待应用运行并完成拷贝。</translation>
    </message>
    <message>
        <source>A verification is due, and waits until its origins&apos; captures run and have reached it.</source>
        <translation>校验已到期，正在等待各起源的捕获运行且其变更到达此处。</translation>
    </message>
    <message>
        <source>A verification is due, and waits its turn at an origin that others verify against too.</source>
        <translation>校验已到期，正在一个也被其他目标用来校验的起源处排队。</translation>
    </message>
    <message>
        <source>Changes made while capture was not running were sent as one transaction: %1 inserted, %2 updated, %3 deleted.</source>
        <translation>捕获未运行期间的变更已作为一个事务发送：插入 %1 行，更新 %2 行，删除 %3 行。</translation>
    </message>
    <message>
        <source>Changes made while capture was switched off were sent as one transaction: %1 inserted, %2 updated, %3 deleted.</source>
        <translation>捕获关闭期间的变更已作为一个事务发送：插入 %1 行，更新 %2 行，删除 %3 行。</translation>
    </message>
    <message>
        <source>Changes made while the queue was full were sent as one transaction: %1 inserted, %2 updated, %3 deleted.</source>
        <translation>队列已满期间的变更已作为一个事务发送：插入 %1 行，更新 %2 行，删除 %3 行。</translation>
    </message>
    <message>
        <source>Changes made since capture failed (%4) were sent as one transaction: %1 inserted, %2 updated, %3 deleted.</source>
        <translation>捕获失败（%4）之后的变更已作为一个事务发送：插入 %1 行，更新 %2 行，删除 %3 行。</translation>
    </message>
    <message>
        <source>Changes made while the engine was suspended or stalled were sent as one transaction: %1 inserted, %2 updated, %3 deleted.</source>
        <translation>引擎挂起或停滞期间的变更已作为一个事务发送：插入 %1 行，更新 %2 行，删除 %3 行。</translation>
    </message>
    <message>
        <source>Capture fell too far behind the log, so changes were sent as one transaction: %1 inserted, %2 updated, %3 deleted.</source>
        <translation>捕获落后日志太多，因此变更已作为一个事务发送：插入 %1 行，更新 %2 行，删除 %3 行。</translation>
    </message>
    <message>
        <source>The database&apos;s -wal or -shm file was removed, and the difference was sent as one transaction: %1 inserted, %2 updated, %3 deleted.</source>
        <translation>数据库的 -wal 或 -shm 文件被删除，差异已作为一个事务发送：插入 %1 行，更新 %2 行，删除 %3 行。</translation>
    </message>
    <message>
        <source>The database file was replaced, and the difference was sent as one transaction: %1 inserted, %2 updated, %3 deleted.</source>
        <translation>数据库文件被替换，差异已作为一个事务发送：插入 %1 行，更新 %2 行，删除 %3 行。</translation>
    </message>
    <message>
        <source>The database seems to have been restored, and the difference was sent as one transaction: %1 inserted, %2 updated, %3 deleted.</source>
        <translation>数据库似乎已被还原，差异已作为一个事务发送：插入 %1 行，更新 %2 行，删除 %3 行。</translation>
    </message>
    <message>
        <source>A catch-up is held because it deletes rows: %1 inserted, %2 updated, %3 deleted, in %4.</source>
        <translation>一次追补因会删除行而被暂扣：插入 %1 行，更新 %2 行，删除 %3 行，涉及 %4。</translation>
    </message>
    <message>
        <source>The database&apos;s files were replaced or made anew. Following them would delete %3 rows at the targets, overwrite %2 and insert %1. That touches %4.</source>
        <translation>数据库文件已被替换或重新创建。继续跟随将在目标上删除 %3 行、覆盖 %2 行并插入 %1 行，涉及 %4。</translation>
    </message>
    <message>
        <source>The targets may have the last copy. Save what you need, or put the right database back. Then resume the capture, with or without the deletes.</source>
        <translation>目标上可能是最后一份副本。请先保存所需数据，或放回正确的数据库，然后恢复捕获（可包含或不包含删除）。</translation>
    </message>
    <message>
        <source>The database seems to have been restored from a backup. Following it would delete %3 rows at the targets, overwrite %2 and insert %1. That touches %4.</source>
        <translation>数据库似乎已从备份还原。继续跟随将在目标上删除 %3 行、覆盖 %2 行并插入 %1 行，涉及 %4。</translation>
    </message>
    <message>
        <source>A catch-up is held because it may contain a tagged transaction, whose tag the rules can no longer see: %1 inserted, %2 updated, %3 deleted.</source>
        <translation>一次追补被暂扣，因为其中可能含有带标签的事务，而规则已无法看到该标签：插入 %1 行，更新 %2 行，删除 %3 行。</translation>
    </message>
    <message>
        <source>Resume the capture to send it untagged. Without the deletes, a purge reaches no target.</source>
        <translation>恢复捕获即以无标签的形式发送。若不包含删除，清理操作不会到达任何目标。</translation>
    </message>
    <message>
        <source>Origin &quot;%3&quot; gave the row with %2 in &quot;%1&quot; a unique value that this node gave to another row at the same time, and took back. The origin may have dropped one of the two.</source>
        <translation>起源“%3”给“%1”中 %2 的行设置了一个唯一值，而本节点同时把该值给了另一行，随后又收回。起源可能已丢弃这两行之一。</translation>
    </message>
    <message>
        <source>Retry the error to apply the change here, then compare the nodes and repair one.</source>
        <translation>重试该错误以在此应用该变更，然后比较各节点并修复其中之一。</translation>
    </message>
    <message>
        <source>The row with %2 in &quot;%1&quot; from &quot;%3&quot; wins, but lacks the column &quot;%4&quot;, which was added and set here at the same time. That origin will not keep the value.</source>
        <translation>来自“%3”的“%1”中 %2 的行胜出，但缺少本节点同时添加并赋值的列“%4”。该起源不会保留这个值。</translation>
    </message>
    <message>
        <source>This node and &quot;%3&quot; changed the row with %2 in &quot;%1&quot; at the same time, in steps that the handlers would not decide alike at every node.</source>
        <translation>本节点与“%3”同时更改了“%1”中 %2 的行，而冲突处理器对这些步骤在各节点的裁决不会一致。</translation>
    </message>
    <message>
        <source>Server process %2 of %1 has not answered a statement for some seconds.</source>
        <translation>%1 的服务器进程 %2 已有数秒未响应语句。</translation>
    </message>
    <message>
        <source>See in pg_stat_activity what it is doing or waiting for; the work goes on when it ends.</source>
        <translation>请在 pg_stat_activity 中查看它在做什么或等待什么；语句结束后工作会继续。</translation>
    </message>
    <message>
        <source>%1 holds back its changes until the standbys in synchronized_standby_slots have them.</source>
        <translation>在 synchronized_standby_slots 中的备库收到更改之前，%1 不会发送这些更改。</translation>
    </message>
    <message>
        <source>Start those standbys, or take them out of that setting.</source>
        <translation>请启动这些备库，或将其从该设置中移除。</translation>
    </message>
    <message>
        <source>Promote it, or name the primary server too; the work then goes on by itself.</source>
        <translation>请将其提升为主库，或同时指定主库；之后工作会自动继续。</translation>
    </message>
    <message>
        <source>Two connections to %1 have reached different servers.</source>
        <translation>到 %1 的两个连接到达了不同的服务器。</translation>
    </message>
    <message>
        <source>After a failover the work goes on by itself. Otherwise, connect to the primary server alone.</source>
        <translation>如果发生了故障转移，工作会自动继续。否则请只连接主库。</translation>
    </message>
    <message>
        <source>%1 is a connection pooler, through which our session&apos;s settings would reach other clients.</source>
        <translation>%1 是连接池，我们的会话设置会通过它影响其他客户端。</translation>
    </message>
    <message>
        <source>Give the host and port of the PostgreSQL server itself.</source>
        <translation>请填写 PostgreSQL 服务器本身的主机和端口。</translation>
    </message>
    <message>
        <source>%1 no longer has all the changes that were captured from it: it was restored, replaced, upgraded in place, or failed over to a standby that was behind.</source>
        <translation>%1 已不再包含从它捕获的全部更改：它已被还原、替换、原地升级，或故障转移到了落后的备库。</translation>
    </message>
    <message>
        <source>The targets may hold the only copy of those changes, so save what you need. Then resume the capture and give every target a new copy, with instantiate set to &quot;replace&quot; to make it equal.</source>
        <translation>这些更改可能只存在于目标中，请先保存所需数据。然后恢复捕获，并为每个目标请求新副本；将 instantiate 设为“replace”可使目标与源一致。</translation>
    </message>
    <message>
        <source>Origin &quot;%1&quot; lost its replication slot or went back in time, so rows may differ here.</source>
        <translation>源“%1”丢失了复制槽或回退到了较早的状态，此处的行可能不一致。</translation>
    </message>
    <message>
        <source>Partition %2 of table &quot;%1&quot; is unlogged, so its changes cannot be replicated.</source>
        <translation>表“%1”的分区 %2 不记录日志，因此无法复制其变更。</translation>
    </message>
    <message>
        <source>Exclude the table, detach the partition, or run: ALTER TABLE %2 SET LOGGED;</source>
        <translation>请排除该表、分离该分区，或运行：ALTER TABLE %2 SET LOGGED;</translation>
    </message>
    <message>
        <source>Partition %2 of table &quot;%1&quot; is a foreign table, so its changes cannot be replicated.</source>
        <translation>表“%1”的分区 %2 是外部表，因此无法复制其变更。</translation>
    </message>
    <message>
        <source>Exclude the table, or detach the partition.</source>
        <translation>请排除该表，或分离该分区。</translation>
    </message>
    <message>
        <source>The replica identity of table &quot;%1&quot; has a generated column, whose values are not replicated, so it does not tell the rows apart.</source>
        <translation>表“%1”的复制标识含有生成列，而生成列的值不会被复制，因此它无法区分各行。</translation>
    </message>
    <message>
        <source>Exclude the table, allow set_replica_identity = true, or run: ALTER TABLE %2 REPLICA IDENTITY FULL;</source>
        <translation>请排除该表、允许 set_replica_identity = true，或运行：ALTER TABLE %2 REPLICA IDENTITY FULL;</translation>
    </message>
    <message>
        <source>Table &quot;%1&quot; needs REPLICA IDENTITY FULL or has it, and with that its virtual column would make the application&apos;s updates and deletes fail.</source>
        <translation>表“%1”需要或已设为 REPLICA IDENTITY FULL，而这样一来，其虚拟列会导致应用程序的更新和删除失败。</translation>
    </message>
    <message>
        <source>Make the column stored, or exclude the table. Unless it is replicated both ways, a primary key as its replica identity also serves.</source>
        <translation>请将该列改为存储列，或排除该表。若该表不是双向复制，也可以用主键作为其复制标识。</translation>
    </message>
    <message>
        <source>Table &quot;%1&quot; needs REPLICA IDENTITY FULL, and with that publication &quot;%2&quot; would make the application&apos;s updates and deletes fail.</source>
        <translation>表“%1”需要 REPLICA IDENTITY FULL，而这样一来，发布“%2”会导致应用程序的更新和删除失败。</translation>
    </message>
    <message>
        <source>Have that publication publish all columns with no column list, or exclude the table. Unless it is replicated both ways, a primary key as its replica identity also serves.</source>
        <translation>请让该发布不带列清单地发布所有列，或排除该表。若该表不是双向复制，也可以用主键作为其复制标识。</translation>
    </message>
    <message>
        <source>Table &quot;%1&quot; keeps its replica identity, because FULL would make the application&apos;s updates and deletes fail. Its changes carry no old value but the key&apos;s.</source>
        <translation>表“%1”保留其复制标识，因为 FULL 会导致应用程序的更新和删除失败。其变更只带有键的旧值。</translation>
    </message>
    <message>
        <source>For all old values, it must have no virtual column, and other publications must publish all its columns with no column list.</source>
        <translation>若要得到所有旧值，该表不能有虚拟列，且其他发布必须不带列清单地发布其所有列。</translation>
    </message>
    <message>
        <source>The server refuses the application&apos;s updates and deletes of table &quot;%1&quot;, because the way in which a capture published it no longer suits it.</source>
        <translation>服务器拒绝应用程序对表“%1”的更新和删除，因为捕获发布该表的方式已不再适合它。</translation>
    </message>
    <message>
        <source>Run the topology, which mends that at once.</source>
        <translation>请运行该拓扑，它会立即修复此问题。</translation>
    </message>
    <message>
        <source>The replica identity or publication of %1 cannot be changed while an open transaction uses it.</source>
        <translation>有未结束的事务正在使用 %1，无法更改其复制标识或发布。</translation>
    </message>
    <message>
        <source>It is tried again, without holding the application up.</source>
        <translation>将会重试，且不会阻塞应用程序。</translation>
    </message>
    <message>
        <source>The server logs no old values for table &quot;%1&quot;, so updates of one row at two nodes would overwrite each other without a conflict.</source>
        <translation>服务器不记录表“%1”的旧值，因此两个节点对同一行的更新会互相覆盖，且不产生冲突。</translation>
    </message>
    <message>
        <source>Allow set_replica_identity = true on capture &quot;%2&quot;, or give the table REPLICA IDENTITY FULL.</source>
        <translation>请在捕获“%2”上允许 set_replica_identity = true，或将该表设为 REPLICA IDENTITY FULL。</translation>
    </message>
    <message>
        <source>Origin &quot;%2&quot; logged an update of table &quot;%1&quot; without its old values, so it may overwrite a change that was made here.</source>
        <translation>起源“%2”记录的对表“%1”的更新不带旧值，因此可能覆盖此处所做的变更。</translation>
    </message>
    <message>
        <source>Allow set_replica_identity = true on its capture. Retry the error to overwrite the row, or delete it to keep this node&apos;s, then compare the two.</source>
        <translation>请在其捕获上允许 set_replica_identity = true。重试该错误以覆盖该行，或删除该错误以保留本节点的行，然后比较两者。</translation>
    </message>
    <message>
        <source>The subset `%1` depends on chance or on the clock, so the target would miss rows, updates and deletes.</source>
        <translation>子集 `%1` 取决于随机数或时钟，因此目标会漏掉行、更新和删除。</translation>
    </message>
    <message>
        <source>Use the row&apos;s own values alone, with a fixed date. To judge each change as it passes, use &quot;when&quot;.</source>
        <translation>请只使用该行自身的值和固定的日期。若要在每个变更经过时加以判断，请使用 &quot;when&quot;。</translation>
    </message>
    <message>
        <source>The expression `%1` compares text of table &quot;%2&quot; by the collation &quot;%3&quot;, which only the application has.</source>
        <translation>表达式 `%1` 按排序规则“%3”比较表“%2”的文本，而只有应用程序才有该排序规则。</translation>
    </message>
    <message>
        <source>Write COLLATE BINARY, NOCASE or RTRIM after the column, to say how the rule compares it.</source>
        <translation>请在该列之后写上 COLLATE BINARY、NOCASE 或 RTRIM，以指明规则如何比较它。</translation>
    </message>
    <message>
        <source>The view or trigger &quot;%1&quot; is left out here, since it needs a newer SQLite than %2.</source>
        <translation>视图或触发器“%1”在此被略去，因为它需要比 %2 更新的 SQLite。</translation>
    </message>
    <message>
        <source>If this database needs it, create it with the application&apos;s SQLite.</source>
        <translation>如果此数据库需要它，请用应用程序的 SQLite 创建。</translation>
    </message>
    <message>
        <source>Index &quot;%1&quot; of table &quot;%2&quot; is left out here, since SQLite %3 may compute it otherwise than the application does.</source>
        <translation>表“%2”的索引“%1”在此被略去，因为 SQLite %3 的计算结果可能与应用程序不同。</translation>
    </message>
    <message>
        <source>Create it when this database takes over from its source.</source>
        <translation>请在此数据库接替其源时创建它。</translation>
    </message>
    <message>
        <source>Table &quot;%1&quot; is made without %2, which needs a newer SQLite than %3.</source>
        <translation>表“%1”在创建时略去了 %2，它需要比 %3 更新的 SQLite。</translation>
    </message>
    <message>
        <source>Column &quot;%2&quot; of table &quot;%1&quot; is computed when it is read here, and not stored, since SQLite %3 may compute it otherwise than the application does.</source>
        <translation>表“%1”的列“%2”在此于读取时计算而不存储，因为 SQLite %3 的计算结果可能与应用程序不同。</translation>
    </message>
    <message>
        <source>Rows applied to table &quot;%1&quot; are not tested against %2, which SQLite %3 cannot compute.</source>
        <translation>应用到表“%1”的行未按 %2 检验，SQLite %3 无法计算它。</translation>
    </message>
    <message>
        <source>The virtual table &quot;%1&quot; has come without data, since it keeps none in its database.</source>
        <translation>虚拟表“%1”到达时没有数据，因为它不在其数据库中保存数据。</translation>
    </message>
    <message>
        <source>If its module reads files or a service, give this database the same ones.</source>
        <translation>如果其模块读取文件或服务，请为此数据库提供相同的文件或服务。</translation>
    </message>
    <message>
        <source>The target&apos;s table &quot;%1&quot; stores &quot;%2&quot;, which SQLite %3 may compute otherwise than the application does.</source>
        <translation>目标的表“%1”存储了“%2”，而 SQLite %3 对它的计算结果可能与应用程序不同。</translation>
    </message>
    <message>
        <source>At the target, drop that index or make that column VIRTUAL, and retry the error. Or drop the table there, delete the error and ask for a copy.</source>
        <translation>请在目标上删除该索引或将该列改为 VIRTUAL，然后重试该错误。或者在目标上删除该表，删除该错误并请求复制。</translation>
    </message>
    <message>
        <source>&quot;%1&quot; is defined in a way that only a newer SQLite than %2 understands.</source>
        <translation>“%1”的定义方式只有比 %2 更新的 SQLite 才能理解。</translation>
    </message>
    <message>
        <source>Define it without the newer syntax, or run Redoweave with the application&apos;s SQLite library.</source>
        <translation>请不用较新的语法来定义它，或用应用程序的 SQLite 库运行 Redoweave。</translation>
    </message>
    <message>
        <source>&quot;%2&quot; refers to the rows of table &quot;%1&quot; by rowid, and the two nodes that write the table have numbered them differently.</source>
        <translation>“%2”通过 rowid 引用表“%1”的行，而写入该表的两个节点对这些行的编号不同。</translation>
    </message>
    <message>
        <source>Keep that index out of replication with a rule and rebuild it at each node, or give the table an INTEGER PRIMARY KEY.</source>
        <translation>请用规则将该索引排除在复制之外并在各节点重建，或为该表添加 INTEGER PRIMARY KEY。</translation>
    </message>
    <message>
        <source>&quot;%1&quot; takes a duration above zero or &quot;never&quot;, not %2.</source>
        <translation>“%1”应为大于零的时长或 &quot;never&quot;，而不是 %2。</translation>
    </message>
    <message>
        <source>The rows of table &quot;%2&quot; wait, since they may hold what the rules of %1 hide of table &quot;%3&quot;.</source>
        <translation>表“%2”的行暂不发送，因为其中可能含有 %1 的规则在表“%3”中隐藏的内容。</translation>
    </message>
    <message>
        <source>Table &quot;%2&quot; has got rows that may hold what the rules of %1 hide of table &quot;%3&quot;.</source>
        <translation>表“%2”得到了一些行，其中可能含有 %1 的规则在表“%3”中隐藏的内容。</translation>
    </message>
    <message>
        <source>Column &quot;%3&quot; of table &quot;%2&quot; may hold what the rules of %1 hide of &quot;%4&quot;.</source>
        <translation>表“%2”的列“%3”可能含有 %1 的规则在“%4”中隐藏的内容。</translation>
    </message>
    <message>
        <source>Give the table&apos;s rule the step %5 to hide it, or %6 to send it.</source>
        <translation>要隐藏该列，请给此表的规则加上步骤 %5；要发送它，则加上 %6。</translation>
    </message>
    <message>
        <source>The virtual table &quot;%1&quot; is left out wherever rules hide a part of table &quot;%2&quot;, which it would reveal.</source>
        <translation>虚拟表“%1”会泄露表“%2”的内容，因此凡是规则隐藏了该表一部分的地方，都不发送它。</translation>
    </message>
    <message>
        <source>To send it all the same, add %3 to the include list that has those rules.</source>
        <translation>若仍要发送，请把 %3 加入含有这些规则的 include 列表。</translation>
    </message>
    <message>
        <source>%1 goes on hiding what it hid of table &quot;%2&quot;, which may only have been renamed.</source>
        <translation>表“%2”可能只是改了名，所以 %1 会继续隐藏它原先隐藏的内容。</translation>
    </message>
    <message>
        <source>If it still has that name and should pass, add %3 to the include list.</source>
        <translation>如果它仍叫这个名字并且应当放行，请把 %3 加入 include 列表。</translation>
    </message>
    <message>
        <source>A rule of %1 protects table &quot;%2&quot;, which the source no longer has.</source>
        <translation>%1 的一条规则保护着表“%2”，但源库已没有此表。</translation>
    </message>
    <message>
        <source>If its rows have gone to another table, name that in the rule. Otherwise remove the rule.</source>
        <translation>如果它的行已移到另一张表，请在规则中写上那张表；否则请删除这条规则。</translation>
    </message>
    <message>
        <source>A rule of %1 hides column &quot;%3&quot; of table &quot;%2&quot;, which the source no longer has.</source>
        <translation>%1 的一条规则隐藏着表“%2”的列“%3”，但源库已没有此列。</translation>
    </message>
    <message>
        <source>If its values have gone to another column, name that in the step. Otherwise remove the step.</source>
        <translation>如果它的值已移到另一列，请在步骤中写上那一列；否则请删除这个步骤。</translation>
    </message>
    <message>
        <source>The target still holds table &quot;%2&quot; from &quot;%1&quot;, which the rules no longer deliver.</source>
        <translation>目标库仍存有来自“%1”的表“%2”，而规则已不再传送它。</translation>
    </message>
    <message>
        <source>Ask this apply for a copy of &quot;%3&quot;, which removes it.</source>
        <translation>请让此应用拷贝“%3”，拷贝会将其移除。</translation>
    </message>
    <message>
        <source>Table &quot;%2&quot; may still hold rows from &quot;%1&quot; that the rules no longer deliver.</source>
        <translation>表“%2”可能仍存有来自“%1”、而规则已不再传送的行。</translation>
    </message>
    <message>
        <source>Ask this apply for a copy of &quot;%3&quot;, which rewrites it.</source>
        <translation>请让此应用拷贝“%3”，拷贝会将其重写。</translation>
    </message>
    <message>
        <source>Table &quot;%2&quot; still holds values from &quot;%1&quot; that the rules no longer deliver, in: %4.</source>
        <translation>表“%2”仍存有来自“%1”、而规则已不再传送的值，所在的列：%4。</translation>
    </message>
    <message>
        <source>Table &quot;%2&quot; from &quot;%1&quot; does not yet have the types that column_types now gives to: %4.</source>
        <translation>来自“%1”的表“%2”尚未采用 column_types 现在给这些列指定的类型：%4。</translation>
    </message>
    <message>
        <source>Table &quot;%1&quot; cannot be rewritten without losing rows that only this target has.</source>
        <translation>重写表“%1”会丢失只有此目标库才有的行，因此无法重写。</translation>
    </message>
    <message>
        <source>Remove from it yourself what the rules no longer allow, then delete the error.</source>
        <translation>请自行从中移除规则不再允许的内容，然后删除此错误。</translation>
    </message>
    <message>
        <source>A rewrite of table &quot;%1&quot; has taken the place of this transaction&apos;s changes to it.</source>
        <translation>对表“%1”的重写已取代此事务对该表的更改。</translation>
    </message>
    <message>
        <source>Retry the error to apply its other changes.</source>
        <translation>请重试此错误，以应用其余更改。</translation>
    </message>
    <message>
        <source>Table &quot;%1&quot; no longer comes from its origin, and is left here as it is.</source>
        <translation>表“%1”不再由其起源传来，现按原样保留在这里。</translation>
    </message>
    <message>
        <source>Drop it yourself when you no longer need it.</source>
        <translation>不再需要时，请自行删除它。</translation>
    </message>
    <message>
        <source>Rows of table &quot;%1&quot; that its origin does not have were moved to table &quot;%2&quot;.</source>
        <translation>表“%1”中其起源没有的行已移到表“%2”。</translation>
    </message>
    <message>
        <source>Table &quot;%1&quot; goes without its origin&apos;s %2, which rows that only this target has would break.</source>
        <translation>表“%1”没有采用其起源的 %2，因为只有此目标库才有的行会违反它。</translation>
    </message>
    <message>
        <source>Index &quot;%1&quot; went with a column that table &quot;%2&quot; has lost.</source>
        <translation>索引“%1”已随表“%2”失去的一列一同删除。</translation>
    </message>
    <message>
        <source>A copy waits for an open transaction at %1, that of process %2.</source>
        <translation>拷贝正在等待 %1 上一个未结束的事务，它属于进程 %2。</translation>
    </message>
    <message>
        <source>It goes on when that transaction has ended.</source>
        <translation>该事务结束后，拷贝即会继续。</translation>
    </message>
    <message>
        <source>Add %4 to its include list to send them, or %5 to its exclude list to leave them behind.</source>
        <translation>要发送这些行，请把 %4 加入它的 include 列表；要留下它们，则把 %5 加入 exclude 列表。</translation>
    </message>
    <message>
        <source>Table &quot;%1&quot; has lost column &quot;%2&quot; at its origin. It stays here as &quot;%3&quot;, since the target&apos;s own objects use it.</source>
        <translation>表“%1”的列“%2”已在起源处删除。由于目标库自己的对象用到它，它在这里以“%3”之名保留。</translation>
    </message>
    <message>
        <source>Site &quot;%1&quot; sends format %2, and this release of Redoweave needs format %3.</source>
        <translation>站点“%1”发送的格式为 %2，而此版本的 Redoweave 需要格式 %3。</translation>
    </message>
    <message>
        <source>Upgrade Redoweave there. Nothing is lost meanwhile.</source>
        <translation>请升级那里的 Redoweave。其间不会丢失任何数据。</translation>
    </message>
    <message>
        <source>The changes from &quot;%1&quot; claim to be another origin&apos;s, and are not applied.</source>
        <translation>来自“%1”的变更自称属于另一个起源，因此未被应用。</translation>
    </message>
    <message>
        <source>Site &quot;%1&quot; is no operator, so it may not command other sites or read their rows.</source>
        <translation>站点“%1”不是运维站点，因此不能向其他站点下达命令，也不能读取它们的行。</translation>
    </message>
    <message>
        <source>The topology at site &quot;%1&quot; has no site &quot;%2&quot;.</source>
        <translation>站点“%1”的拓扑中没有站点“%2”。</translation>
    </message>
    <message>
        <source>The operator &quot;%1&quot; is no site of this topology.</source>
        <translation>运维站点“%1”不是此拓扑中的站点。</translation>
    </message>
    <message>
        <source>A wire&apos;s own bus has no operators.</source>
        <translation>连线自己的总线不能设置运维站点。</translation>
    </message>
    <message>
        <source>Name them under [bus].</source>
        <translation>请在 [bus] 下列出它们。</translation>
    </message>
    <message>
        <source>The file names no certificate, and site &quot;%1&quot; needs one for its bus.</source>
        <translation>该文件没有指定证书，而站点“%1”连接总线需要证书。</translation>
    </message>
    <message>
        <source>Keep the keys ca, certificate and key that enroll added to the bus.</source>
        <translation>请保留 enroll 为总线添加的 ca、certificate 和 key。</translation>
    </message>
    <message>
        <source>This topology has no sites with a bus.</source>
        <translation>此拓扑没有通过总线相连的站点。</translation>
    </message>
    <message>
        <source>Give each node a site, and add a [bus] section with the url of its servers.</source>
        <translation>请为每个节点指定站点，并添加 [bus] 一节，写明服务器的 url。</translation>
    </message>
    <message>
        <source>Site &quot;%1&quot; cannot have a folder of its name.</source>
        <translation>无法用站点“%1”的名称创建文件夹。</translation>
    </message>
    <message>
        <source>Give it a name that has no slash, begins with no dot, and is not &quot;bus&quot;.</source>
        <translation>请改用不含斜杠、不以点开头且不是“bus”的名称。</translation>
    </message>
    <message>
        <source>%1 holds a fleet that has none of this topology&apos;s sites.</source>
        <translation>%1 中已登记了另一批站点，其中没有此拓扑的任何站点。</translation>
    </message>
    <message>
        <source>Choose another folder.</source>
        <translation>请选择其他文件夹。</translation>
    </message>
    <message>
        <source>The certificate or key %1 cannot be read or made: %2.</source>
        <translation>无法读取或生成证书或密钥 %1：%2。</translation>
    </message>
    <message>
        <source>Restore the folder from a backup, or enroll all sites in a new one.</source>
        <translation>请从备份恢复该文件夹，或在新文件夹中重新登记所有站点。</translation>
    </message>
    <message>
        <source>The identity of site &quot;%1&quot; is revoked in %2.</source>
        <translation>站点“%1”的身份已在 %2 中吊销。</translation>
    </message>
    <message>
        <source>Give that file to the bus&apos;s servers, and have them reload it.</source>
        <translation>请把该文件交给总线服务器，并让它们重新加载。</translation>
    </message>
    <message>
        <source>The bus still lets site &quot;%1&quot; in.</source>
        <translation>总线仍允许站点“%1”接入。</translation>
    </message>
    <message>
        <source>&quot;%1&quot; takes a rate of 8kbit/s or more, not %2.</source>
        <translation>“%1”需要不低于 8kbit/s 的速率，而不是 %2。</translation>
    </message>
    <message>
        <source>Write it in quotes, as in &quot;100KB/s&quot; or &quot;512kbit/s&quot;.</source>
        <translation>请写在引号中，例如 &quot;100KB/s&quot; 或 &quot;512kbit/s&quot;。</translation>
    </message>
    <message>
        <source>The connection to the bus at %1 was lost.</source>
        <translation>与 %1 上总线的连接已断开。</translation>
    </message>
    <message>
        <source>The work goes on where it stopped once the bus is back.</source>
        <translation>总线恢复后，将从中断处继续。</translation>
    </message>
    <message>
        <source>JetStream does not answer on the bus at %1.</source>
        <translation>%1 上总线的 JetStream 没有应答。</translation>
    </message>
    <message>
        <source>Check that the servers have it switched on, and that most of a cluster runs.</source>
        <translation>请确认服务器已启用 JetStream，且集群中的多数服务器在运行。</translation>
    </message>
    <message>
        <source>Its stream on the bus keeps its old buffer and replicas: %1.</source>
        <translation>它在总线上的流仍使用原来的缓冲区大小和副本数：%1。</translation>
    </message>
    <message>
        <source>Give the bus more room, or run enroll again.</source>
        <translation>请给总线更多空间，或重新运行 enroll。</translation>
    </message>
    <message>
        <source>That site&apos;s state has been tampered with. Remove it there, and ask for a copy.</source>
        <translation>该站点的状态已被篡改。请在那里删除它，并请求重新拷贝。</translation>
    </message>
    <message>
        <source>Run this at the site concerned, or at one that operators under [bus] names.</source>
        <translation>请在相关站点上执行，或在 [bus] 的 operators 所列的站点上执行。</translation>
    </message>
    <message>
        <source>The bus at %1 passes nothing to the stream that site &quot;%2&quot; has made.</source>
        <translation>%1 上的总线没有把任何内容传给站点“%2”创建的流。</translation>
    </message>
    <message>
        <source>If this site has just been enrolled, restart the bus&apos;s server.</source>
        <translation>如果此站点刚刚登记，请重启总线服务器。</translation>
    </message>
    <message>
        <source>A table that &quot;%1&quot; fills differs at the target.</source>
        <translation>“%1”所写入的某个表在目标端不一致。</translation>
    </message>
    <message>
        <source>Compare at the target&apos;s site, or at an operator, to see the rows.</source>
        <translation>请在目标所在的站点或运维站点上比对，以查看这些行。</translation>
    </message>
    <message>
        <source>The topology lacks sites that are enrolled: %1.</source>
        <translation>拓扑中缺少已登记的站点：%1。</translation>
    </message>
    <message>
        <source>Enroll the fleet&apos;s present file. If they have left, revoke them: enroll --revoke.</source>
        <translation>请用当前最新的拓扑文件登记。如果这些站点已经退出，请吊销它们：enroll --revoke。</translation>
    </message>
    <message>
        <source>Run enroll --revoke with this file where the fleet&apos;s folder is, or take the site&apos;s identity out of the servers&apos; configuration.</source>
        <translation>请在登记文件夹所在的机器上用此文件运行 enroll --revoke，或从服务器配置中删除该站点的身份。</translation>
    </message>
    <message>
        <source>View &quot;%1&quot; uses a column that table &quot;%2&quot; has lost, and cannot be read.</source>
        <translation>视图“%1”使用了表“%2”已失去的列，无法读取。</translation>
    </message>
    <message>
        <source>Change the view, unless the column is about to come back.</source>
        <translation>请修改该视图，除非该列即将恢复。</translation>
    </message>
    <message>
        <source>In table &quot;%1&quot;, the row with %2 has the number %4 in column &quot;%3&quot;, and type %5 needs its unit.</source>
        <translation>在表“%1”中，%2 的行在列“%3”中的值是数字 %4，而类型 %5 需要知道它的单位。</translation>
    </message>
    <message>
        <source>Change the column&apos;s type at the target or edit the value, then retry the error. A server may round a value if column_types has &quot;rounded&quot; after its type.</source>
        <translation>请更改目标端该列的类型或编辑该值，然后重试该错误。如果在 column_types 中的类型后加上“rounded”，服务器可以对值进行舍入。</translation>
    </message>
    <message>
        <source>No capture leads to apply &quot;%1&quot;, so there is nothing to cut over from.</source>
        <translation>没有任何捕获通向应用“%1”，因此无从割接。</translation>
    </message>
    <message>
        <source>Changes are held up at %1.</source>
        <translation>变更受阻于 %1。</translation>
    </message>
    <message>
        <source>Switch on or mend what stands in their way.</source>
        <translation>请打开或修复途中受阻的环节。</translation>
    </message>
    <message>
        <source>After %1 s, changes are still on their way at %2.</source>
        <translation>%1 秒后，%2 处仍有变更在途中。</translation>
    </message>
    <message>
        <source>The first copy to %1 has not ended.</source>
        <translation>向 %1 的首次拷贝尚未结束。</translation>
    </message>
    <message>
        <source>Let it end, and try again.</source>
        <translation>请等它结束后再试。</translation>
    </message>
    <message>
        <source>Transactions in the error queue of %1: %2.</source>
        <translation>%1 的错误队列中有 %2 个事务。</translation>
    </message>
    <message>
        <source>Retry or delete them.</source>
        <translation>请重试或删除它们。</translation>
    </message>
    <message>
        <source>%1 is still being written to.</source>
        <translation>%1 仍有写入。</translation>
    </message>
    <message>
        <source>Stop the application, and cut over again.</source>
        <translation>请停止应用程序，然后重新割接。</translation>
    </message>
    <message>
        <source>%1 is still being written to: %2 has a transaction open.</source>
        <translation>%1 仍有写入：%2 有未结束的事务。</translation>
    </message>
    <message>
        <source>%1 is still being written to, so stop the application before you cut over.</source>
        <translation>%1 仍有写入，割接前请先停止应用程序。</translation>
    </message>
    <message>
        <source>The database of %1 is at another site, so its schema has not been carried over.</source>
        <translation>%1 的数据库位于其他站点，因此其模式未被迁移。</translation>
    </message>
    <message>
        <source>The rules leave out &quot;%1&quot;, and the target has nothing of that name.</source>
        <translation>规则排除了“%1”，而目标中没有同名对象。</translation>
    </message>
    <message>
        <source>The rules change the name or the columns of table &quot;%1&quot;, so its foreign keys, triggers and grants have not been carried over.</source>
        <translation>规则改变了表“%1”的名称或列，因此其外键、触发器和授权未被迁移。</translation>
    </message>
    <message>
        <source>Rows that table &quot;%1&quot; lacks: %2, such as %3.</source>
        <translation>表“%1”缺少 %2 行，例如 %3。</translation>
    </message>
    <message>
        <source>Compare the target, and repair it.</source>
        <translation>请比较并修复目标。</translation>
    </message>
    <message>
        <source>Rows of table &quot;%1&quot; that the origin does not have: %2, such as %3.</source>
        <translation>表“%1”有 %2 行是起源所没有的，例如 %3。</translation>
    </message>
    <message>
        <source>Rows of table &quot;%1&quot; that differ from the origin&apos;s: %2, such as %3.</source>
        <translation>表“%1”有 %2 行与起源不同，例如 %3。</translation>
    </message>
    <message>
        <source>Table &quot;%1&quot; could not be compared, since a copy or a change of it was on its way.</source>
        <translation>表“%1”的拷贝或变更尚在途中，因此无法比较。</translation>
    </message>
    <message>
        <source>Try again.</source>
        <translation>请重试。</translation>
    </message>
    <message>
        <source>Rows of table &quot;%1&quot; that refer to no row of &quot;%2&quot;: %3, such as %4.</source>
        <translation>表“%1”有 %3 行引用了“%2”中不存在的行，例如 %4。</translation>
    </message>
    <message>
        <source>Mend or delete them at the origin.</source>
        <translation>请在起源处修正或删除它们。</translation>
    </message>
    <message>
        <source>%1 cannot be carried over.</source>
        <translation>无法迁移 %1。</translation>
    </message>
    <message>
        <source>Write its equivalent at the target under the same name, or do without it.</source>
        <translation>请在目标中以相同名称创建等价对象，或者不再使用它。</translation>
    </message>
    <message>
        <source>%1 cannot be carried over: %2.</source>
        <translation>无法迁移 %1：%2。</translation>
    </message>
    <message>
        <source>The way to apply &quot;%1&quot; cannot be turned round.</source>
        <translation>通向应用“%1”的路径无法反转。</translation>
    </message>
    <message>
        <source>It must be the only way there, on one machine and outside any group, from a node with no apply to a node with no capture.</source>
        <translation>它必须是唯一的路径，位于同一台机器且不属于任何组；起点节点不能有应用，终点节点不能有捕获。</translation>
    </message>
    <message>
        <source>The rules on the way to apply &quot;%1&quot; change or choose rows, so the way cannot be turned round.</source>
        <translation>通向应用“%1”的路径上有规则修改或筛选行，因此该路径无法反转。</translation>
    </message>
    <message>
        <source>Table &quot;%1&quot; has column &quot;%2&quot; only at the target, so the old database cannot follow it.</source>
        <translation>表“%1”的列“%2”只存在于目标中，因此旧数据库无法跟随。</translation>
    </message>
    <message>
        <source>Add the column to the old database.</source>
        <translation>请在旧数据库中添加该列。</translation>
    </message>
    <message>
        <source>The old database keeps column &quot;%2&quot; of table &quot;%1&quot; as a number, and the way back needs its unit.</source>
        <translation>旧数据库以数字保存表“%1”的列“%2”，回退路径需要知道其单位。</translation>
    </message>
    <message>
        <source>This topology is more than one database that follows another, so it cannot be ended as a move.</source>
        <translation>此拓扑不只是一个数据库跟随另一个数据库，因此不能作为迁移来结束。</translation>
    </message>
    <message>
        <source>Retire its nodes one by one.</source>
        <translation>请逐个退役其节点。</translation>
    </message>
    <message>
        <source>The _redoweave tables of %1 cannot be removed, since another topology uses them.</source>
        <translation>另一个拓扑正在使用 %1 的 _redoweave 表，因此无法删除它们。</translation>
    </message>
    <message>
        <source>%1 exists, and is not a move between these two databases.</source>
        <translation>%1 已存在，且不是这两个数据库之间的迁移。</translation>
    </message>
    <message>
        <source>Choose another file.</source>
        <translation>请选择其他文件。</translation>
    </message>
    <message>
        <source>Table &quot;%1&quot; had rows before its first copy, and one differs from the origin&apos;s row with %2.</source>
        <translation>表“%1”在首次拷贝前已有数据，其中一行与起源中 %2 的行不同。</translation>
    </message>
    <message>
        <source>To replace all such rows, as those that a framework&apos;s migrations have left, give the apply instantiate = &quot;replace&quot; and ask for a new copy. Or mend the row, and retry the error.</source>
        <translation>若要替换所有这类行（例如框架的迁移脚本留下的行），请为该应用设置 instantiate = &quot;replace&quot; 并请求重新拷贝。也可以修正该行后重试此错误。</translation>
    </message>
    <message>
        <source>A type, the key or an index of table &quot;%1&quot; has been changed to take the row with %2.</source>
        <translation>为容纳 %2 的行，已更改表“%1”的某个类型、键或索引。</translation>
    </message>
    <message>
        <source>To keep a column&apos;s type, choose it in column_types.</source>
        <translation>若要保持列的类型不变，请在 column_types 中指定。</translation>
    </message>
    <message>
        <source>The schema cannot be carried over without pg_dump of version %1 or later.</source>
        <translation>迁移模式需要 %1 或更高版本的 pg_dump。</translation>
    </message>
    <message>
        <source>Install postgresql-client-%1, or put such a pg_dump on the PATH.</source>
        <translation>请安装 postgresql-client-%1，或把这样的 pg_dump 加入 PATH。</translation>
    </message>
    <message>
        <source>pg_dump could not read the schema of %1: %2.</source>
        <translation>pg_dump 无法读取 %1 的模式：%2。</translation>
    </message>
    <message>
        <source>Role &quot;%1&quot; does not exist at the target, so what it owns or may use has not been given to it.</source>
        <translation>目标中不存在角色“%1”，因此未能授予它所有权和使用权。</translation>
    </message>
    <message>
        <source>Create the role there.</source>
        <translation>请在目标中创建该角色。</translation>
    </message>
    <message>
        <source>%1 is not defined at the target as it is at the origin.</source>
        <translation>%1 在目标中的定义与起源不同。</translation>
    </message>
    <message>
        <source>Compare what pg_dump --schema-only prints for both.</source>
        <translation>请比较两边 pg_dump --schema-only 的输出。</translation>
    </message>
    <message>
        <source>%1 is gone at the origin, and is still at the target.</source>
        <translation>%1 在起源中已不存在，但仍留在目标中。</translation>
    </message>
    <message>
        <source>Drop it there.</source>
        <translation>请在目标中删除它。</translation>
    </message>
    <message>
        <source>%1 has other contents at the target, which have been left as they are.</source>
        <translation>%1 在目标中的内容不同，已保持原样。</translation>
    </message>
    <message>
        <source>Remove them there.</source>
        <translation>请在目标中删除这些内容。</translation>
    </message>
    <message>
        <source>There is no sure translation of %1 into PostgreSQL.</source>
        <translation>%1 没有可靠的 PostgreSQL 写法。</translation>
    </message>
    <message>
        <source>%1 cannot be carried over, since there is no sure translation of %2 in it.</source>
        <translation>无法迁移 %1，因为其中的 %2 没有可靠的对应写法。</translation>
    </message>
    <message>
        <source>Rows of table &quot;%1&quot; that do not meet %2 at the target: %3, such as %4.</source>
        <translation>表“%1”有 %3 行在目标中不满足 %2，例如 %4。</translation>
    </message>
    <message>
        <source>Mend them at the origin.</source>
        <translation>请在起源处修正它们。</translation>
    </message>
    <message>
        <source>Column &quot;%2&quot; of table &quot;%1&quot; is declared %3, and has the type %4 at the target.</source>
        <translation>表“%1”的列“%2”声明为 %3，而在目标中的类型为 %4。</translation>
    </message>
    <message>
        <source>To choose another type, use column_types.</source>
        <translation>若要选择其他类型，请使用 column_types。</translation>
    </message>
    <message>
        <source>Column &quot;%2&quot; of table &quot;%1&quot; ignores case at the origin. At the target only its unique indexes do.</source>
        <translation>表“%1”的列“%2”在起源中不区分大小写；在目标中只有其唯一索引不区分。</translation>
    </message>
    <message>
        <source>Queries that rely on it need lower() or ILIKE.</source>
        <translation>依赖这一点的查询需要使用 lower() 或 ILIKE。</translation>
    </message>
    <message>
        <source>Text sorts by %1 at the origin, and by %2 at the target.</source>
        <translation>文本在起源中按 %1 排序，在目标中按 %2 排序。</translation>
    </message>
    <message>
        <source>Give the apply %3, with seconds, milliseconds or microseconds for UNIT.</source>
        <translation>请为该应用添加 %3，其中 UNIT 为 seconds、milliseconds 或 microseconds。</translation>
    </message>
    <message>
        <source>There has been no cut-over to %1, so an application may not be able to run on it.</source>
        <translation>尚未割接到 %1，应用程序可能无法在其上运行。</translation>
    </message>
    <message>
        <source>Cut over first.</source>
        <translation>请先割接。</translation>
    </message>
    <message>
        <source>&quot;%1&quot; is neither a file nor a server&apos;s address.</source>
        <translation>“%1”既不是文件，也不是服务器地址。</translation>
    </message>
    <message>
        <source>Write dbname=%1 for a database on a server, or ./%1 for a new file.</source>
        <translation>服务器上的数据库请写 dbname=%1，新文件请写 ./%1。</translation>
    </message>
    <message>
        <source>Role %1 lacks %2. Before PostgreSQL 15, that switches off triggers and foreign keys in all its sessions, so it must be a role that no application uses.</source>
        <translation>角色 %1 缺少 %2。在 PostgreSQL 15 之前，该设置会在此角色的所有会话中关闭触发器和外键，因此必须使用没有任何应用程序在用的角色。</translation>
    </message>
    <message>
        <source>Give the apply %6, with seconds, milliseconds or microseconds for UNIT. Then retry the error.</source>
        <translation>请为该应用添加 %6，其中 UNIT 为 seconds、milliseconds 或 microseconds，然后重试此错误。</translation>
    </message>
    <message>
        <source>On PostgreSQL, Django expects column &quot;%2&quot; of table &quot;%1&quot; to have the type %3.</source>
        <translation>在 PostgreSQL 上，Django 要求表“%1”的列“%2”为 %3 类型。</translation>
    </message>
    <message>
        <source>Move into a database on which migrate has been run, or choose the type in column_types.</source>
        <translation>请迁移到已运行过 migrate 的数据库，或在 column_types 中指定类型。</translation>
    </message>
    <message>
        <source>The rows of table &quot;%1&quot; are in schema public, and the search path finds the one in schema &quot;%2&quot; first.</source>
        <translation>表“%1”的行位于模式 public 中，但搜索路径会先找到模式“%2”中的同名表。</translation>
    </message>
    <message>
        <source>Give the apply a rule with rename_schema, and ask for a copy. Or drop the table that is in the way.</source>
        <translation>请为该应用添加带 rename_schema 的规则并请求拷贝，或删除造成遮蔽的表。</translation>
    </message>
    <message>
        <source>Sequence %1 belongs to no column and to no origin, so the value that it should go on from is not known.</source>
        <translation>序列 %1 不属于任何列或任何起源，因此不知道它应从哪个值继续。</translation>
    </message>
    <message>
        <source>Give it one with setval(), or tie it to a column with ALTER SEQUENCE … OWNED BY.</source>
        <translation>请用 setval() 为它设值，或用 ALTER SEQUENCE … OWNED BY 把它关联到某一列。</translation>
    </message>
    <message>
        <source>This holds for %1 at the target, and not at the origin: %2.</source>
        <translation>%1 在目标中有以下设置，而起源中没有：%2。</translation>
    </message>
    <message>
        <source>Undo it at the target.</source>
        <translation>请在目标中撤销它。</translation>
    </message>
    <message>
        <source>The origin&apos;s encoding is %1, and the target&apos;s %2 does not take the same text.</source>
        <translation>起源的编码是 %1，而目标的 %2 无法容纳相同的文本。</translation>
    </message>
    <message>
        <source>Move into a database with the encoding UTF8.</source>
        <translation>请迁移到编码为 UTF8 的数据库。</translation>
    </message>
    <message>
        <source>Sequence %1 has no value left after %2.</source>
        <translation>序列 %1 在 %2 之后已无可用的值。</translation>
    </message>
    <message>
        <source>Give it and its column a wider type.</source>
        <translation>请为它及其列改用更宽的类型。</translation>
    </message>
    <message>
        <source>In table &quot;%1&quot;, the key &quot;%2&quot; has %3, which the way back would spell otherwise, and so could not find.</source>
        <translation>表“%1”的键“%2”中有值 %3，回退路径会以另一种写法表示它，因而无法找到该行。</translation>
    </message>
    <message>
        <source>Spell that column&apos;s values alike at the origin, and times in UTC.</source>
        <translation>请在起源处统一该列各值的写法，时间请使用 UTC。</translation>
    </message>
    <message>
        <source>Only some rows of &quot;%1&quot; pass. Rows of &quot;%2&quot; that pass too, and refer by %3 to one that does not: %4.</source>
        <translation>“%1”只有部分行通过。“%2”中有 %4 行也会通过，却经由 %3 引用了未通过的行。</translation>
    </message>
    <message>
        <source>Choose among the rows of &quot;%2&quot; as well, or leave it out.</source>
        <translation>请同样筛选“%2”的行，或排除该表。</translation>
    </message>
    <message>
        <source>Only some rows of &quot;%1&quot; pass, and all rows of &quot;%2&quot;, which refer to them by %3.</source>
        <translation>“%1”只有部分行通过，而经由 %3 引用它们的“%2”的所有行都会通过。</translation>
    </message>
    <message>
        <source>The database of %1 cannot be read from here yet, so its tables are not shown.</source>
        <translation>目前无法从这里读取 %1 的数据库，因此不显示它的表。</translation>
    </message>
    <message>
        <source>The database of %1 cannot be read from here, so it is taken to be empty.</source>
        <translation>无法从这里读取 %1 的数据库，因此将其视为空库。</translation>
    </message>
    <message>
        <source>Triggers fill the virtual table &quot;%1&quot;, and have not fired for the rows from the origin.</source>
        <translation>虚拟表“%1”由触发器填充，而来自起源的行不会触发它们。</translation>
    </message>
    <message>
        <source>Fill it afresh, as with the &apos;rebuild&apos; command of a full-text index, and accept this.</source>
        <translation>请重新填充它（例如使用全文索引的 &apos;rebuild&apos; 命令），然后接受此项。</translation>
    </message>
    <message>
        <source>Column &quot;%2&quot; of table &quot;%1&quot; has values that the way back would return as %3.</source>
        <translation>表“%1”的列“%2”中有些值在回切时会变成 %3。</translation>
    </message>
    <message>
        <source>Give its values one type at the origin.</source>
        <translation>请在源端将这些值统一为一种类型。</translation>
    </message>
    <message>
        <source>Column &quot;%2&quot; of table &quot;%1&quot; has the type bytea at the target, where its text and numbers read as bytes.</source>
        <translation>表“%1”的列“%2”在目标端的类型为 bytea，其中的文本和数字会被读作字节。</translation>
    </message>
    <message>
        <source>If it is meant for text, mend its blobs at the origin, choose text for it in column_types, and ask for a copy. Otherwise choose bytea.</source>
        <translation>如果它应存放文本，请在源端修正其中的 BLOB，在 column_types 中为它选择 text，然后请求拷贝。否则请选择 bytea。</translation>
    </message>
    <message>
        <source>The foreign key of table &quot;%1&quot; on %2 has %3 at the origin, and not at the target.</source>
        <translation>表“%1”上 %2 的外键在源端有 %3，在目标端没有。</translation>
    </message>
    <message>
        <source>That row no longer differs in the same way, so nothing was repaired.</source>
        <translation>该行的差异已经改变，因此未作修复。</translation>
    </message>
    <message>
        <source>The copy from %1 has ended, after %4 s. Tables: %2. Rows: %3.</source>
        <translation>来自 %1 的拷贝已结束，用时 %4 秒。表：%2。行：%3。</translation>
    </message>
    <message>
        <source>The copy from %1, which an earlier run began, has ended.</source>
        <translation>上次运行时开始的、来自 %1 的拷贝已结束。</translation>
    </message>
    <message>
        <source>Column &quot;%2&quot; of &quot;%1&quot; refers to &quot;%4&quot; of &quot;%3&quot;, and the two are not hashed alike, so they no longer join.</source>
        <translation>“%1”的列“%2”引用“%3”的“%4”，但两者的哈希方式不同，因此无法再关联。</translation>
    </message>
    <message>
        <source>Hash both with the same key.</source>
        <translation>请用同一个密钥对两者做哈希。</translation>
    </message>
    <message>
        <source>The database of %1 changed under the reader, so some counts are too low.</source>
        <translation>%1 的数据库在读取期间发生了变化，因此部分计数偏低。</translation>
    </message>
    <message>
        <source>Past changes cannot be replayed, since the archive has only what the running rules of %1 have let through.</source>
        <translation>无法重放过去的变更，因为归档中只有 %1 当前规则放行的内容。</translation>
    </message>
    <message>
        <source>It arrives now.</source>
        <translation>它将开始到达。</translation>
    </message>
    <message>
        <source>It no longer arrives.</source>
        <translation>它将不再到达。</translation>
    </message>
    <message>
        <source>It arrives as &quot;%1&quot;.</source>
        <translation>它将以“%1”为名到达。</translation>
    </message>
    <message>
        <source>All of its rows arrive.</source>
        <translation>它的所有行都会到达。</translation>
    </message>
    <message>
        <source>Only rows arrive where %1.</source>
        <translation>只有满足 %1 的行会到达。</translation>
    </message>
    <message>
        <source>Column &quot;%1&quot; arrives now.</source>
        <translation>列“%1”将开始到达。</translation>
    </message>
    <message>
        <source>Column &quot;%1&quot; no longer arrives.</source>
        <translation>列“%1”将不再到达。</translation>
    </message>
    <message>
        <source>Column &quot;%1&quot; arrives as &quot;%2&quot;.</source>
        <translation>列“%1”将以“%2”为名到达。</translation>
    </message>
    <message>
        <source>Column &quot;%1&quot; arrives with its real values.</source>
        <translation>列“%1”将以真实值到达。</translation>
    </message>
    <message>
        <source>Column &quot;%1&quot; is set to %2.</source>
        <translation>列“%1”被设为 %2。</translation>
    </message>
    <message>
        <source>Other rules decide about its changes.</source>
        <translation>它的变更改由其他规则决定。</translation>
    </message>
    <message>
        <source>&quot;%1&quot; is not the name of a key for keyed_hash().</source>
        <translation>“%1”不是 keyed_hash() 的密钥名称。</translation>
    </message>
    <message>
        <source>Press Hash in the mapping view, or run redoweave-cli key.</source>
        <translation>请在映射视图中按“哈希”，或运行 redoweave-cli key。</translation>
    </message>
    <message>
        <source>The key for keyed_hash() is missing: %1.</source>
        <translation>缺少 keyed_hash() 的密钥：%1。</translation>
    </message>
    <message>
        <source>Copy that file from the user or the machine that made it.</source>
        <translation>请从生成它的用户或机器那里复制该文件。</translation>
    </message>
    <message>
        <source>Run chmod 600 on it.</source>
        <translation>请对它运行 chmod 600。</translation>
    </message>
    <message>
        <source>%1 does not hold the key that its name stands for.</source>
        <translation>%1 中的密钥与其文件名不符。</translation>
    </message>
    <message>
        <source>Give the target&apos;s key the same, or drop the key so that the origin&apos;s is carried over.</source>
        <translation>请让目标端的外键与之一致，或删除该外键，以便迁移源端的外键。</translation>
    </message>
    <message>
        <source>The SQLite extension %1 cannot be loaded: %2.</source>
        <translation>无法加载 SQLite 扩展 %1：%2。</translation>
    </message>
    <message>
        <source>Name a shared library that the sqlite3 shell can load with .load.</source>
        <translation>请指定一个能用 sqlite3 命令行的 .load 加载的共享库。</translation>
    </message>
    <message>
        <source>Correct the name, or load the extension that has the function: with --extension, or under Run &gt; SQLite extensions.</source>
        <translation>请更正名称，或加载含有该函数的扩展：使用 --extension，或“运行 &gt; SQLite 扩展”。</translation>
    </message>
    <message>
        <source>Column &quot;%2&quot; of &quot;%1&quot; refers to &quot;%4&quot; of &quot;%3&quot;, where values may be equal and yet be spelt otherwise. Their hashes then differ.</source>
        <translation>“%1”的列“%2”引用“%3”的“%4”，两边的值可能相等而写法不同，这时它们的哈希值不同。</translation>
    </message>
    <message>
        <source>Hash one spelling on both sides, as in keyed_hash(lower(rtrim(code)), …).</source>
        <translation>请在两边对同一种写法求哈希，例如 keyed_hash(lower(rtrim(code)), …)。</translation>
    </message>
    <message>
        <source>The hash of column &quot;%2&quot; does not fit its type in the target&apos;s table &quot;%1&quot;, which is %3.</source>
        <translation>列“%2”的哈希值放不进它在目标表“%1”中的类型 %3。</translation>
    </message>
    <message>
        <source>Choose text as its type at the target.</source>
        <translation>请把它在目标上的类型选为 text。</translation>
    </message>
    <message>
        <source>One rule masks column &quot;%2&quot; of &quot;%1&quot;, and another delivers the other rows with its real values.</source>
        <translation>一条规则遮蔽了“%1”的列“%2”，另一条规则却把其余各行连同真实值一起送达。</translation>
    </message>
    <message>
        <source>Unless that is meant, have the other rule mask it too, or not match the table.</source>
        <translation>若非有意，请让另一条规则也遮蔽该列，或不匹配该表。</translation>
    </message>
    <message>
        <source>Other users may use the key file %1.</source>
        <translation>其他用户可以使用密钥文件 %1。</translation>
    </message>
    <message>
        <source>%1 is in a long transaction, or is written without a pause in which to read it.</source>
        <translation>%1 正处于长事务中，或写入不断，没有可供读取的间隙。</translation>
    </message>
    <message>
        <source>Capture keeps trying, and its targets stay as they are until then.</source>
        <translation>捕获会继续尝试，在此之前其目标保持不变。</translation>
    </message>
    <message>
        <source>%1 is half written, since its application ended in a transaction.</source>
        <translation>%1 只写了一半，因为其应用程序在事务中途退出了。</translation>
    </message>
    <message>
        <source>Open it with the application or with sqlite3, which rolls that back. Capture then goes on.</source>
        <translation>请用该应用程序或 sqlite3 打开它以回滚该事务，捕获随后继续。</translation>
    </message>
    <message>
        <source>%1 is locked exclusively, and no journal on disk shows whether it is half written.</source>
        <translation>%1 被独占锁定，且磁盘上没有日志可以表明它是否只写了一半。</translation>
    </message>
    <message>
        <source>Capture goes on when the application unlocks it, or commits with another journal mode than MEMORY or OFF.</source>
        <translation>应用程序解锁，或以 MEMORY 和 OFF 以外的日志模式提交后，捕获即继续。</translation>
    </message>
    <message>
        <source>%1 has been cut short.</source>
        <translation>%1 被截短了。</translation>
    </message>
    <message>
        <source>Let the copy that is writing it end, or put the whole file back. Capture then goes on.</source>
        <translation>请等正在写入它的复制操作结束，或放回完整的文件，捕获随后继续。</translation>
    </message>
    <message>
        <source>The write-ahead log of %1 has a commit with wrong checksums, which SQLite can leave after rolling back to a savepoint.</source>
        <translation>%1 的预写日志中有一次提交的校验和不对；SQLite 回滚到保存点后可能留下这种提交。</translation>
    </message>
    <message>
        <source>Capture goes on when the application begins its log anew, or closes.</source>
        <translation>应用程序重新开始其日志或关闭后，捕获即继续。</translation>
    </message>
    <message>
        <source>%1 is on a network file system, where capture would not see what other machines write.</source>
        <translation>%1 位于网络文件系统上，捕获看不到其他机器的写入。</translation>
    </message>
    <message>
        <source>Move it to a local disk of the machine that runs its application, and capture it there.</source>
        <translation>请把它移到运行其应用程序的机器的本地磁盘上，并在那里捕获。</translation>
    </message>
    <message>
        <source>Commits of %1 may arrive merged and without their tags, which rules test. The capture then stops and asks.</source>
        <translation>%1 的多次提交可能合并到达并丢失标签，而有规则要检查标签。这时捕获会停下来询问。</translation>
    </message>
    <message>
        <source>To get each commit, set switch_to_wal = true on the capture, and not lock_free = true.</source>
        <translation>若要逐次获得提交，请在捕获上设置 switch_to_wal = true，且不要设置 lock_free = true。</translation>
    </message>
</context>
<context>
    <name>Operation</name>
    <message>
        <source>insert</source>
        <translation>插入</translation>
    </message>
    <message>
        <source>update</source>
        <translation>更新</translation>
    </message>
    <message>
        <source>delete</source>
        <translation>删除</translation>
    </message>
    <message>
        <source>schema</source>
        <translation>结构</translation>
    </message>
    <message>
        <source>truncate</source>
        <translation>清空</translation>
    </message>
    <message>
        <source>message</source>
        <translation>消息</translation>
    </message>
    <message>
        <source>text</source>
        <translation>文本</translation>
    </message>
    <message>
        <source>bytes</source>
        <translation>字节</translation>
    </message>
    <message>
        <source>file</source>
        <translation>文件</translation>
    </message>
</context>
<context>
    <name>Text</name>
    <message>
        <source>A database on a server. Its wires make it a source, a target or both.</source>
        <translation>服务器上的数据库。连线决定它是源、目标，还是两者兼有。</translation>
    </message>
    <message>
        <source>Add a PostgreSQL data&amp;base</source>
        <translation>添加 PostgreSQL 数据库(&amp;B)</translation>
    </message>
    <message>
        <source>No file chosen</source>
        <translation>未选择文件</translation>
    </message>
    <message>
        <source>%1 queued</source>
        <translation>排队 %1</translation>
    </message>
    <message>
        <source>%1 rows/s</source>
        <translation>%1 行/秒</translation>
    </message>
    <message>
        <source>errors: %1</source>
        <translation>错误：%1</translation>
    </message>
    <message>
        <source>Needs attention</source>
        <translation>需要处理</translation>
    </message>
    <message>
        <source>Backlog: %1 (%2 of the queue&apos;s %3)</source>
        <translation>积压：%1（占用 %2，队列上限 %3）</translation>
    </message>
    <message>
        <source>lag %1</source>
        <translation>延迟 %1</translation>
    </message>
    <message>
        <source>On</source>
        <translation>开</translation>
    </message>
    <message>
        <source>Off</source>
        <translation>关</translation>
    </message>
    <message>
        <source>Draft</source>
        <translation>草稿</translation>
    </message>
    <message>
        <source>Not started</source>
        <translation>未启动</translation>
    </message>
    <message>
        <source>Switching…</source>
        <translation>正在切换…</translation>
    </message>
    <message>
        <source>%1 min</source>
        <translation>%1 分钟</translation>
    </message>
    <message>
        <source>%1 h</source>
        <translation>%1 小时</translation>
    </message>
    <message>
        <source>Source</source>
        <translation>源</translation>
    </message>
    <message>
        <source>Relay</source>
        <translation>中转</translation>
    </message>
    <message>
        <source>Target</source>
        <translation>目标</translation>
    </message>
    <message>
        <source>Database</source>
        <translation>数据库</translation>
    </message>
    <message>
        <source>A wire joins two different nodes.</source>
        <translation>连线须连接两个不同的节点。</translation>
    </message>
    <message>
        <source>%1 already sends its changes to %2.</source>
        <translation>%1 已经在向 %2 发送变更。</translation>
    </message>
    <message>
        <source>The changes of %1 would reach %2 twice, by two routes.</source>
        <translation>%1 的变更会经两条路线重复到达 %2。</translation>
    </message>
    <message>
        <source>A name cannot be empty.</source>
        <translation>名称不能为空。</translation>
    </message>
    <message>
        <source>Another element is already named %1.</source>
        <translation>已有其他元素名为 %1。</translation>
    </message>
    <message>
        <source>Allow switching to WAL</source>
        <translation>允许切换到 WAL</translation>
    </message>
    <message>
        <source>Resume</source>
        <translation>恢复</translation>
    </message>
    <message>
        <source>Resume without deletes</source>
        <translation>恢复但不删除</translation>
    </message>
    <message>
        <source>Choose a file…</source>
        <translation>选择文件…</translation>
    </message>
    <message>
        <source>Show the errors</source>
        <translation>查看错误</translation>
    </message>
    <message>
        <source>Copy again</source>
        <translation>重新拷贝</translation>
    </message>
    <message>
        <source>Delete all errors of %1?</source>
        <translation>删除 %1 的全部错误？</translation>
    </message>
    <message>
        <source>Their transactions will never be applied, so the target may differ from its source.</source>
        <translation>这些事务将永远不会被应用，目标可能因此与源不一致。</translation>
    </message>
    <message>
        <source>Delete all</source>
        <translation>全部删除</translation>
    </message>
    <message>
        <source>Retry all</source>
        <translation>全部重试</translation>
    </message>
    <message>
        <source>Choose the database of %1</source>
        <translation>选择 %1 的数据库</translation>
    </message>
    <message>
        <source>choose a file</source>
        <translation>选择文件</translation>
    </message>
    <message>
        <source>Copy to %1 again?</source>
        <translation>重新拷贝到 %1？</translation>
    </message>
    <message>
        <source>This apply replaces rows, so the target&apos;s tables are emptied first.</source>
        <translation>此应用会替换已有的行，因此会先清空目标的表。</translation>
    </message>
    <message>
        <source>Note</source>
        <translation>备注</translation>
    </message>
    <message>
        <source>Queue</source>
        <translation>队列</translation>
    </message>
    <message>
        <source>File</source>
        <translation>文件</translation>
    </message>
    <message>
        <source>SQLite database</source>
        <translation>SQLite 数据库</translation>
    </message>
    <message>
        <source>Role</source>
        <translation>角色</translation>
    </message>
    <message>
        <source>Undecided</source>
        <translation>未定</translation>
    </message>
    <message>
        <source>A source has a capture, a target has an apply, and a relay has only its queue.</source>
        <translation>源带有捕获，目标带有应用，中转则只有队列。</translation>
    </message>
    <message>
        <source>Capture</source>
        <translation>捕获</translation>
    </message>
    <message>
        <source>Old values</source>
        <translation>旧值</translation>
    </message>
    <message>
        <source>All columns</source>
        <translation>全部列</translation>
    </message>
    <message>
        <source>Key and changed</source>
        <translation>键和变更的列</translation>
    </message>
    <message>
        <source>Supplemental logging: which old values travel with an update or a delete.</source>
        <translation>补充日志：更新或删除时随附哪些旧值。</translation>
    </message>
    <message>
        <source>After a gap</source>
        <translation>中断之后</translation>
    </message>
    <message>
        <source>Catch up</source>
        <translation>追补</translation>
    </message>
    <message>
        <source>Hold if it deletes</source>
        <translation>有删除则暂扣</translation>
    </message>
    <message>
        <source>Retention</source>
        <translation>保留时间</translation>
    </message>
    <message>
        <source>How long delivered changes stay in the archive.</source>
        <translation>已送达的变更在归档中保留多久。</translation>
    </message>
    <message>
        <source>May switch the file to WAL mode</source>
        <translation>允许将文件切换到 WAL 模式</translation>
    </message>
    <message>
        <source>Apply</source>
        <translation>应用</translation>
    </message>
    <message>
        <source>First copy</source>
        <translation>首次拷贝</translation>
    </message>
    <message>
        <source>Add what is missing</source>
        <translation>补齐缺少的内容</translation>
    </message>
    <message>
        <source>Replace the rows</source>
        <translation>替换已有的行</translation>
    </message>
    <message>
        <source>None</source>
        <translation>不拷贝</translation>
    </message>
    <message>
        <source>What becomes of the rows that exist before replication starts. Replacing empties the target&apos;s tables first.</source>
        <translation>如何处理复制开始前已存在的行。替换会先清空目标的表。</translation>
    </message>
    <message>
        <source>On an error</source>
        <translation>出错时</translation>
    </message>
    <message>
        <source>Stop that origin</source>
        <translation>停止该起源</translation>
    </message>
    <message>
        <source>Continue</source>
        <translation>继续</translation>
    </message>
    <message>
        <source>A transaction that fails goes whole to the error queue.</source>
        <translation>失败的事务会整个进入错误队列。</translation>
    </message>
    <message>
        <source>Allow duplicate rows</source>
        <translation>允许重复的行</translation>
    </message>
    <message>
        <source>When several rows match a change, change exactly one of them.</source>
        <translation>当多行匹配同一变更时，只更改其中一行。</translation>
    </message>
    <message>
        <source>Memory</source>
        <translation>内存</translation>
    </message>
    <message>
        <source>Above this, the queue spills to disk.</source>
        <translation>超过此值，队列会溢出到磁盘。</translation>
    </message>
    <message>
        <source>Size limit</source>
        <translation>大小上限</translation>
    </message>
    <message>
        <source>Above this, the queue pauses whatever fills it.</source>
        <translation>超过此值，队列会暂停向它写入的一方。</translation>
    </message>
    <message>
        <source>Settings</source>
        <translation>设置</translation>
    </message>
    <message>
        <source>From</source>
        <translation>起点</translation>
    </message>
    <message>
        <source>To</source>
        <translation>终点</translation>
    </message>
    <message>
        <source>On at the first start</source>
        <translation>首次启动时开启</translation>
    </message>
    <message>
        <source>After the first start, the switch on the wire is remembered instead.</source>
        <translation>首次启动之后，以连线上开关的状态为准。</translation>
    </message>
    <message>
        <source>Rate</source>
        <translation>速率</translation>
    </message>
    <message>
        <source>Backlog</source>
        <translation>积压</translation>
    </message>
    <message>
        <source>Lag</source>
        <translation>延迟</translation>
    </message>
    <message>
        <source>Copy</source>
        <translation>拷贝</translation>
    </message>
    <message>
        <source>Switch off</source>
        <translation>停用</translation>
    </message>
    <message>
        <source>Switch on</source>
        <translation>启用</translation>
    </message>
    <message>
        <source>%1: %2</source>
        <translation>%1：%2</translation>
    </message>
    <message>
        <source>From %1, SCN %2, table %3</source>
        <translation>来自 %1，SCN %2，表 %3</translation>
    </message>
    <message>
        <source>And %1 more.</source>
        <translation>另有 %1 个。</translation>
    </message>
    <message>
        <source>Asks each source for a new copy of its tables.</source>
        <translation>请求每个源重新拷贝其各表。</translation>
    </message>
    <message>
        <source>Queue %1</source>
        <translation>队列 %1</translation>
    </message>
    <message>
        <source>Messages</source>
        <translation>消息</translation>
    </message>
    <message>
        <source>Size</source>
        <translation>大小</translation>
    </message>
    <message>
        <source>%1 of %2</source>
        <translation>%1 / %2</translation>
    </message>
    <message>
        <source>Spilled</source>
        <translation>已溢出</translation>
    </message>
    <message>
        <source>Held by</source>
        <translation>占用者</translation>
    </message>
    <message>
        <source>Captured</source>
        <translation>已捕获</translation>
    </message>
    <message>
        <source>Transactions</source>
        <translation>事务</translation>
    </message>
    <message>
        <source>Applied</source>
        <translation>已应用</translation>
    </message>
    <message>
        <source>Origins</source>
        <translation>起源</translation>
    </message>
    <message>
        <source>Errors</source>
        <translation>错误</translation>
    </message>
    <message>
        <source>Sent</source>
        <translation>已发送</translation>
    </message>
    <message>
        <source>A shop database is being written to, and its changes flow through a relay to two targets. Click the switch on a wire and watch its backlog climb; click again and it drains.</source>
        <translation>一个商店数据库正在被持续写入，其变更经中转流向两个目标。点击连线上的开关，可以看到积压上升；再点一次，积压便会排空。</translation>
    </message>
    <message>
        <source>Select a node or a wire to see its settings and how it is doing.</source>
        <translation>选择节点或连线，查看其设置和运行情况。</translation>
    </message>
    <message>
        <source>Tables</source>
        <translation>表</translation>
    </message>
    <message>
        <source>Table</source>
        <translation>表</translation>
    </message>
    <message>
        <source>Key</source>
        <translation>键</translation>
    </message>
    <message>
        <source>No tables to show yet.</source>
        <translation>暂无可显示的表。</translation>
    </message>
    <message>
        <source>No key</source>
        <translation>无键</translation>
    </message>
    <message>
        <source>Its rows are told apart by all their columns, which is slow and fails for equal rows.</source>
        <translation>只能靠全部列来区分各行；这样较慢，且遇到相同的行会失败。</translation>
    </message>
    <message>
        <source>change the key of %1</source>
        <translation>更改 %1 的键</translation>
    </message>
    <message>
        <source>Folder</source>
        <translation>文件夹</translation>
    </message>
    <message>
        <source>Topologies (*.toml)</source>
        <translation>拓扑 (*.toml)</translation>
    </message>
    <message>
        <source>SQLite databases (*.db *.sqlite *.sqlite3 *.db3)</source>
        <translation>SQLite 数据库 (*.db *.sqlite *.sqlite3 *.db3)</translation>
    </message>
    <message>
        <source>All files (*)</source>
        <translation>所有文件 (*)</translation>
    </message>
    <message>
        <source>Choose</source>
        <translation>选择</translation>
    </message>
    <message>
        <source>Close</source>
        <translation>关闭</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>取消</translation>
    </message>
    <message>
        <source>Running</source>
        <translation>运行中</translation>
    </message>
    <message>
        <source>Copying</source>
        <translation>拷贝中</translation>
    </message>
    <message>
        <source>Disabled</source>
        <translation>已禁用</translation>
    </message>
    <message>
        <source>Waiting</source>
        <translation>等待中</translation>
    </message>
    <message>
        <source>Paused</source>
        <translation>已暂停</translation>
    </message>
    <message>
        <source>Retrying</source>
        <translation>重试中</translation>
    </message>
    <message>
        <source>Failed</source>
        <translation>已失败</translation>
    </message>
    <message>
        <source>Stopped</source>
        <translation>已停止</translation>
    </message>
    <message>
        <source>%1 ms</source>
        <translation>%1 毫秒</translation>
    </message>
    <message>
        <source>%1 s</source>
        <translation>%1 秒</translation>
    </message>
    <message>
        <source>%1 d</source>
        <translation>%1 天</translation>
    </message>
    <message>
        <source>Designs, runs and monitors replication between databases.</source>
        <translation>设计、运行并监控数据库之间的复制。</translation>
    </message>
    <message>
        <source>The topology to open.</source>
        <translation>要打开的拓扑。</translation>
    </message>
    <message>
        <source>Starts replicating FILE at once.</source>
        <translation>立即按 FILE 开始复制。</translation>
    </message>
    <message>
        <source>Runs the demo.</source>
        <translation>运行演示。</translation>
    </message>
    <message>
        <source>The language: en or zh_CN.</source>
        <translation>界面语言：en 或 zh_CN。</translation>
    </message>
    <message>
        <source>There is no language &quot;%1&quot;. Use en or zh_CN.</source>
        <translation>没有“%1”这种语言。请使用 en 或 zh_CN。</translation>
    </message>
    <message>
        <source>Give one topology file or --demo, not more.</source>
        <translation>只能指定一个拓扑文件或 --demo。</translation>
    </message>
    <message>
        <source>--start needs a topology file.</source>
        <translation>--start 需要拓扑文件。</translation>
    </message>
    <message>
        <source>There is no display to open the window on. redoweave-cli works without one.</source>
        <translation>没有可用于打开窗口的显示器。redoweave-cli 无需显示器即可使用。</translation>
    </message>
    <message>
        <source>Replace %1?</source>
        <translation>替换 %1？</translation>
    </message>
    <message>
        <source>A file of that name exists already.</source>
        <translation>已存在同名文件。</translation>
    </message>
    <message>
        <source>Replace</source>
        <translation>替换</translation>
    </message>
    <message>
        <source>waits %1</source>
        <translation>等待 %1</translation>
    </message>
    <message>
        <source>It has rules.</source>
        <translation>设有规则。</translation>
    </message>
    <message>
        <source>It has a schedule.</source>
        <translation>设有调度。</translation>
    </message>
    <message>
        <source>It is beyond twice its warning limit.</source>
        <translation>已超过警告阈值的两倍。</translation>
    </message>
    <message>
        <source>It is beyond its warning limit.</source>
        <translation>已超过警告阈值。</translation>
    </message>
    <message>
        <source>%1 Let go to see the remedy.</source>
        <translation>%1松开鼠标可查看解决办法。</translation>
    </message>
    <message>
        <source>Rows a second</source>
        <translation>每秒行数</translation>
    </message>
    <message>
        <source>Staleness: how far each target is behind each origin</source>
        <translation>陈旧度：各目标落后于各起源的时间</translation>
    </message>
    <message>
        <source>In memory</source>
        <translation>内存中</translation>
    </message>
    <message>
        <source>Spilled to disk</source>
        <translation>已溢出到磁盘</translation>
    </message>
    <message>
        <source>Source and target</source>
        <translation>源兼目标</translation>
    </message>
    <message>
        <source>It is meant</source>
        <translation>确属本意</translation>
    </message>
    <message>
        <source>Stop forwarding at %1</source>
        <translation>在 %1 停止转发</translation>
    </message>
    <message>
        <source>Add what it lacks</source>
        <translation>补上所缺部分</translation>
    </message>
    <message>
        <source>Forward by queue</source>
        <translation>改用队列转发</translation>
    </message>
    <message>
        <source>Log all old values</source>
        <translation>记录全部旧值</translation>
    </message>
    <message>
        <source>Only add what is missing</source>
        <translation>只补缺少的行</translation>
    </message>
    <message>
        <source>Add an origin column</source>
        <translation>添加起源列</translation>
    </message>
    <message>
        <source>Take %1 out of its columns</source>
        <translation>从其列中移除 %1</translation>
    </message>
    <message>
        <source>Use it at %1 too</source>
        <translation>在 %1 也使用它</translation>
    </message>
    <message>
        <source>Remove the rule</source>
        <translation>移除该规则</translation>
    </message>
    <message>
        <source>Let all pass</source>
        <translation>全部放行</translation>
    </message>
    <message>
        <source>Leave out %1</source>
        <translation>排除 %1</translation>
    </message>
    <message>
        <source>Use %1</source>
        <translation>使用 %1</translation>
    </message>
    <message>
        <source>One way</source>
        <translation>单向</translation>
    </message>
    <message>
        <source>One database follows another.</source>
        <translation>一个数据库跟随另一个。</translation>
    </message>
    <message>
        <source>Fan-out</source>
        <translation>分发</translation>
    </message>
    <message>
        <source>One source feeds several targets.</source>
        <translation>一个源供给多个目标。</translation>
    </message>
    <message>
        <source>Consolidation</source>
        <translation>汇聚</translation>
    </message>
    <message>
        <source>Several sources fill the same tables, and a column tells their rows apart.</source>
        <translation>多个源写入相同的表，用一列区分各自的行。</translation>
    </message>
    <message>
        <source>Through a relay</source>
        <translation>经由中转</translation>
    </message>
    <message>
        <source>Changes pass through a queue with no database.</source>
        <translation>变更经过一个没有数据库的队列。</translation>
    </message>
    <message>
        <source>Two-way</source>
        <translation>双向</translation>
    </message>
    <message>
        <source>Both databases are written to, and each follows the other.</source>
        <translation>两个数据库都可写入，并互相跟随。</translation>
    </message>
    <message>
        <source>Collect and publish</source>
        <translation>上收下发</translation>
    </message>
    <message>
        <source>Move up</source>
        <translation>上移</translation>
    </message>
    <message>
        <source>Move down</source>
        <translation>下移</translation>
    </message>
    <message>
        <source>Remove</source>
        <translation>移除</translation>
    </message>
    <message>
        <source>Choose from a list</source>
        <translation>从列表中选择</translation>
    </message>
    <message>
        <source>Copy what is missing</source>
        <translation>拷贝缺少的部分</translation>
    </message>
    <message>
        <source>Incoming wins</source>
        <translation>传入值优先</translation>
    </message>
    <message>
        <source>Target wins</source>
        <translation>目标值优先</translation>
    </message>
    <message>
        <source>Greatest wins</source>
        <translation>最大值优先</translation>
    </message>
    <message>
        <source>Least wins</source>
        <translation>最小值优先</translation>
    </message>
    <message>
        <source>Add the difference</source>
        <translation>累加差值</translation>
    </message>
    <message>
        <source>Every table</source>
        <translation>所有表</translation>
    </message>
    <message>
        <source>A name, or a pattern with *.</source>
        <translation>名称，或带 * 的模式。</translation>
    </message>
    <message>
        <source>Columns</source>
        <translation>列</translation>
    </message>
    <message>
        <source>The whole row</source>
        <translation>整行</translation>
    </message>
    <message>
        <source>Without columns, it also decides conflicts of inserts and deletes, and missing rows.</source>
        <translation>不指定列时，它也处理插入冲突、删除冲突和缺失的行。</translation>
    </message>
    <message>
        <source>Method</source>
        <translation>方法</translation>
    </message>
    <message>
        <source>In the file: overwrite, discard, maximum, minimum and additive. Only the last three make two-way replication converge.</source>
        <translation>在文件中依次为 overwrite、discard、maximum、minimum 和 additive。只有后三种能使双向复制收敛。</translation>
    </message>
    <message>
        <source>Compare</source>
        <translation>比较</translation>
    </message>
    <message>
        <source>Column</source>
        <translation>列</translation>
    </message>
    <message>
        <source>The column whose values decide, such as the time of the last change.</source>
        <translation>由哪一列的值来决定，例如最后修改时间。</translation>
    </message>
    <message>
        <source>Conflict handlers</source>
        <translation>冲突处理器</translation>
    </message>
    <message>
        <source>A change conflicts when the target&apos;s row is not as its origin had it. The first handler that fits decides. With none, the transaction goes to the error queue.</source>
        <translation>目标中的行与起源处的原值不同时，变更即发生冲突。由第一个适用的处理器决定；若没有，该事务进入错误队列。</translation>
    </message>
    <message>
        <source>Add a handler</source>
        <translation>添加处理器</translation>
    </message>
    <message>
        <source>Capture or apply</source>
        <translation>捕获或应用</translation>
    </message>
    <message>
        <source>Going out: %1</source>
        <translation>传出：%1</translation>
    </message>
    <message>
        <source>Coming in: %1</source>
        <translation>传入：%1</translation>
    </message>
    <message>
        <source>Counting…</source>
        <translation>正在计数…</translation>
    </message>
    <message>
        <source>Not counted: %1</source>
        <translation>未能计数：%1</translation>
    </message>
    <message>
        <source>Matching rows: %1</source>
        <translation>匹配的行：%1</translation>
    </message>
    <message>
        <source>Matching rows: at least %1</source>
        <translation>匹配的行：至少 %1</translation>
    </message>
    <message>
        <source>Inserts</source>
        <translation>插入</translation>
    </message>
    <message>
        <source>Updates</source>
        <translation>更新</translation>
    </message>
    <message>
        <source>Deletes</source>
        <translation>删除</translation>
    </message>
    <message>
        <source>Truncates</source>
        <translation>清空</translation>
    </message>
    <message>
        <source>Schema changes</source>
        <translation>结构变更</translation>
    </message>
    <message>
        <source>from %1</source>
        <translation>来自 %1</translation>
    </message>
    <message>
        <source>untagged</source>
        <translation>无标签</translation>
    </message>
    <message>
        <source>tagged %1</source>
        <translation>标签为 %1</translation>
    </message>
    <message>
        <source>Any</source>
        <translation>任意</translation>
    </message>
    <message>
        <source>Subset</source>
        <translation>子集</translation>
    </message>
    <message>
        <source>All rows</source>
        <translation>所有行</translation>
    </message>
    <message>
        <source>An SQL condition on columns, such as Country = &apos;Brazil&apos;. A row that is updated into the subset is inserted, and one that leaves it is deleted.</source>
        <translation>针对列的 SQL 条件，例如 Country = &apos;Brazil&apos;。更新后进入子集的行会被插入，离开子集的行会被删除。</translation>
    </message>
    <message>
        <source>When</source>
        <translation>条件</translation>
    </message>
    <message>
        <source>Always</source>
        <translation>总是</translation>
    </message>
    <message>
        <source>Origin</source>
        <translation>起源</translation>
    </message>
    <message>
        <source>The node that captured the change.</source>
        <translation>捕获该变更的节点。</translation>
    </message>
    <message>
        <source>Schema</source>
        <translation>模式</translation>
    </message>
    <message>
        <source>Tag</source>
        <translation>标签</translation>
    </message>
    <message>
        <source>The tag that an application gave the transaction.</source>
        <translation>应用程序为事务设置的标签。</translation>
    </message>
    <message>
        <source>Only untagged transactions</source>
        <translation>仅限无标签的事务</translation>
    </message>
    <message>
        <source>Add a rule</source>
        <translation>添加规则</translation>
    </message>
    <message>
        <source>None: all passes</source>
        <translation>无：全部通过</translation>
    </message>
    <message>
        <source>No rules</source>
        <translation>无规则</translation>
    </message>
    <message>
        <source>Its own</source>
        <translation>自有</translation>
    </message>
    <message>
        <source>Share as a new rule set</source>
        <translation>共享为新规则集</translation>
    </message>
    <message>
        <source>Positive rules</source>
        <translation>肯定规则集</translation>
    </message>
    <message>
        <source>Negative rules</source>
        <translation>否定规则集</translation>
    </message>
    <message>
        <source>Rule set</source>
        <translation>规则集</translation>
    </message>
    <message>
        <source>With no rule here, nothing passes.</source>
        <translation>此处没有规则，因此任何内容都不会通过。</translation>
    </message>
    <message>
        <source>Only what matches passes. The first matching rule is used.</source>
        <translation>只有匹配的内容才能通过，采用第一条匹配的规则。</translation>
    </message>
    <message>
        <source>What matches is discarded, whatever the positive rules say.</source>
        <translation>匹配的内容一律丢弃，优先于肯定规则集。</translation>
    </message>
    <message>
        <source>Always open</source>
        <translation>始终开放</translation>
    </message>
    <message>
        <source>Nightly, 22:00 to 06:00</source>
        <translation>每晚 22:00 至 06:00</translation>
    </message>
    <message>
        <source>Hourly, for 5 minutes</source>
        <translation>每小时开放 5 分钟</translation>
    </message>
    <message>
        <source>Weekends</source>
        <translation>周末</translation>
    </message>
    <message>
        <source>ddd d MMM</source>
        <translation>M月d日 ddd</translation>
    </message>
    <message>
        <source>d MMM yyyy</source>
        <translation>yyyy年M月d日</translation>
    </message>
    <message>
        <source>Open now, and it stays open</source>
        <translation>现已开放，且不会关闭</translation>
    </message>
    <message>
        <source>From %1 on</source>
        <translation>自 %1 起</translation>
    </message>
    <message>
        <source>Open now, until %1</source>
        <translation>现已开放，至 %1</translation>
    </message>
    <message>
        <source>Its windows count from when it first runs.</source>
        <translation>时间窗从首次运行时算起。</translation>
    </message>
    <message>
        <source>No window is left, so nothing will be sent.</source>
        <translation>已没有后续时间窗，因此不会再发送任何内容。</translation>
    </message>
    <message>
        <source>Window</source>
        <translation>时间窗</translation>
    </message>
    <message>
        <source>As set below</source>
        <translation>按以下设置</translation>
    </message>
    <message>
        <source>Outside its windows, messages wait in the queue.</source>
        <translation>在时间窗之外，消息在队列中等待。</translation>
    </message>
    <message>
        <source>Write a time as 22:00, or with its date as 2027-01-31 22:00.</source>
        <translation>请将时间写成 22:00，或连同日期写成 2027-01-31 22:00。</translation>
    </message>
    <message>
        <source>First opens</source>
        <translation>首次开放</translation>
    </message>
    <message>
        <source>At the first start</source>
        <translation>首次启动时</translation>
    </message>
    <message>
        <source>A date and a time, in the schedule&apos;s time zone.</source>
        <translation>日期和时间，按该调度的时区。</translation>
    </message>
    <message>
        <source>Stays open</source>
        <translation>开放时长</translation>
    </message>
    <message>
        <source>How long each window lasts. Enter 0 for one that never closes.</source>
        <translation>每个时间窗持续多久。输入 0 表示永不关闭。</translation>
    </message>
    <message>
        <source>Forever</source>
        <translation>不限</translation>
    </message>
    <message>
        <source>Opens every</source>
        <translation>重复间隔</translation>
    </message>
    <message>
        <source>A window that repeats in whole days keeps its local time. Enter 0 to open once.</source>
        <translation>以整天为间隔的时间窗保持当地时间不变。输入 0 表示只开放一次。</translation>
    </message>
    <message>
        <source>Once</source>
        <translation>仅一次</translation>
    </message>
    <message>
        <source>There is no time zone %1. Choose one from the list.</source>
        <translation>没有时区 %1。请从列表中选择。</translation>
    </message>
    <message>
        <source>Time zone</source>
        <translation>时区</translation>
    </message>
    <message>
        <source>This machine&apos;s</source>
        <translation>本机时区</translation>
    </message>
    <message>
        <source>Latency</source>
        <translation>发送等待</translation>
    </message>
    <message>
        <source>How long a message waits for others to go with.</source>
        <translation>一条消息等待多久以便与其他消息一同发送。</translation>
    </message>
    <message>
        <source>At once</source>
        <translation>立即</translation>
    </message>
    <message>
        <source>Next windows</source>
        <translation>接下来的时间窗</translation>
    </message>
    <message>
        <source>Schedule</source>
        <translation>调度</translation>
    </message>
    <message>
        <source>Share as a new schedule</source>
        <translation>共享为新调度</translation>
    </message>
    <message>
        <source>Remove %1</source>
        <translation>移除 %1</translation>
    </message>
    <message>
        <source>remove %1</source>
        <translation>移除 %1</translation>
    </message>
    <message>
        <source>Testing…</source>
        <translation>正在测试…</translation>
    </message>
    <message>
        <source>The file will be created at the first start.</source>
        <translation>该文件将在首次启动时创建。</translation>
    </message>
    <message>
        <source>Test the connection</source>
        <translation>测试连接</translation>
    </message>
    <message>
        <source>Forwarding</source>
        <translation>转发</translation>
    </message>
    <message>
        <source>Queue forwarding</source>
        <translation>队列转发</translation>
    </message>
    <message>
        <source>Apply forwarding</source>
        <translation>应用转发</translation>
    </message>
    <message>
        <source>No forwarding</source>
        <translation>不转发</translation>
    </message>
    <message>
        <source>What becomes of changes that arrive from other nodes. Queue forwarding passes them on with their origin. Apply forwarding applies them and captures them again, with this node as their origin. With none, they are applied here and go no further.</source>
        <translation>如何处理来自其他节点的变更。队列转发保留起源并继续传递。应用转发先应用再重新捕获，以本节点为起源。不转发则只在此应用，不再传递。</translation>
    </message>
    <message>
        <source>Origin column</source>
        <translation>起源列</translation>
    </message>
    <message>
        <source>Not added</source>
        <translation>不添加</translation>
    </message>
    <message>
        <source>For several sources that fill the same tables: a column that is added to each table, holds the origin&apos;s name and leads every key.</source>
        <translation>用于多个源写入相同的表：在每个表中添加一列，存放起源的名称，并作为每个键的首列。</translation>
    </message>
    <message>
        <source>Warn above</source>
        <translation>警告阈值</translation>
    </message>
    <message>
        <source>Beyond this the wire shows a warning, and beyond twice this an error. Enter 0 for no limit.</source>
        <translation>超过此值时连线显示警告，超过两倍时显示错误。输入 0 表示不限。</translation>
    </message>
    <message>
        <source>No limit</source>
        <translation>不限</translation>
    </message>
    <message>
        <source>Nothing uses it yet. Choose it in an element&apos;s rules or schedule.</source>
        <translation>尚未被使用。可在某个元素的规则或调度中选用它。</translation>
    </message>
    <message>
        <source>If it is removed, each of these keeps a copy of its own.</source>
        <translation>移除后，以上各项会保留各自的副本。</translation>
    </message>
    <message>
        <source>Rules</source>
        <translation>规则</translation>
    </message>
    <message>
        <source>Steps</source>
        <translation>步骤</translation>
    </message>
    <message>
        <source>After the first start, its switch is remembered instead.</source>
        <translation>首次启动之后，改为记住其开关的状态。</translation>
    </message>
    <message>
        <source>Used by</source>
        <translation>使用者</translation>
    </message>
    <message>
        <source>Shared definitions</source>
        <translation>共享定义</translation>
    </message>
    <message>
        <source>Add a rule set, function or schedule</source>
        <translation>添加规则集、函数或调度</translation>
    </message>
    <message>
        <source>Function</source>
        <translation>函数</translation>
    </message>
    <message>
        <source>Open the shared definition</source>
        <translation>打开共享定义</translation>
    </message>
    <message>
        <source>A change here also affects %1.</source>
        <translation>此处的修改也会影响 %1。</translation>
    </message>
    <message>
        <source>About %1 left</source>
        <translation>约剩 %1</translation>
    </message>
    <message>
        <source>None is left</source>
        <translation>已无后续</translation>
    </message>
    <message>
        <source>Opens in %1</source>
        <translation>%1后开放</translation>
    </message>
    <message>
        <source>Closes in %1</source>
        <translation>%1后关闭</translation>
    </message>
    <message>
        <source>The rules now admit more of %1 than has been copied.</source>
        <translation>规则现在允许通过的 %1 的内容多于已拷贝的部分。</translation>
    </message>
    <message>
        <source>Retries</source>
        <translation>重试</translation>
    </message>
    <message>
        <source>%1 so far, the next in %2</source>
        <translation>已 %1 次，%2后再试</translation>
    </message>
    <message>
        <source>Resolved</source>
        <translation>已解决冲突</translation>
    </message>
    <message>
        <source>An SQL expression over the row&apos;s columns, such as lower(Email) or &apos;eu&apos;.</source>
        <translation>基于该行各列的 SQL 表达式，例如 lower(Email) 或 &apos;eu&apos;。</translation>
    </message>
    <message>
        <source>New name</source>
        <translation>新名称</translation>
    </message>
    <message>
        <source>Type</source>
        <translation>类型</translation>
    </message>
    <message>
        <source>Value</source>
        <translation>值</translation>
    </message>
    <message>
        <source>Keep only %1</source>
        <translation>只保留 %1</translation>
    </message>
    <message>
        <source>Drop %1</source>
        <translation>去掉 %1</translation>
    </message>
    <message>
        <source>Rename %1 to %2</source>
        <translation>将 %1 改名为 %2</translation>
    </message>
    <message>
        <source>Add %1 = %2</source>
        <translation>添加 %1 = %2</translation>
    </message>
    <message>
        <source>Set %1 = %2</source>
        <translation>设置 %1 = %2</translation>
    </message>
    <message>
        <source>Rename the table to %1</source>
        <translation>将表改名为 %1</translation>
    </message>
    <message>
        <source>Rename the schema to %1</source>
        <translation>将模式改名为 %1</translation>
    </message>
    <message>
        <source>Run %1</source>
        <translation>运行 %1</translation>
    </message>
    <message>
        <source>Keep only some columns</source>
        <translation>只保留部分列</translation>
    </message>
    <message>
        <source>Drop a column</source>
        <translation>去掉一列</translation>
    </message>
    <message>
        <source>Rename a column</source>
        <translation>重命名列</translation>
    </message>
    <message>
        <source>Add a column</source>
        <translation>添加列</translation>
    </message>
    <message>
        <source>Set a column&apos;s value</source>
        <translation>设置列的值</translation>
    </message>
    <message>
        <source>Rename the table</source>
        <translation>重命名表</translation>
    </message>
    <message>
        <source>Rename the schema</source>
        <translation>重命名模式</translation>
    </message>
    <message>
        <source>Run a shared function</source>
        <translation>运行共享函数</translation>
    </message>
    <message>
        <source>Add a transformation step</source>
        <translation>添加转换步骤</translation>
    </message>
    <message>
        <source>Filter</source>
        <translation>筛选</translation>
    </message>
    <message>
        <source>Tick all</source>
        <translation>全选</translation>
    </message>
    <message>
        <source>Untick all</source>
        <translation>全不选</translation>
    </message>
    <message>
        <source>From %1</source>
        <translation>来自 %1</translation>
    </message>
    <message>
        <source>Rules discard or transform a part of it.</source>
        <translation>规则会丢弃或转换其中一部分。</translation>
    </message>
    <message>
        <source>Virtual table</source>
        <translation>虚拟表</translation>
    </message>
    <message>
        <source>No capture reaches this yet.</source>
        <translation>尚无捕获到达此处。</translation>
    </message>
    <message>
        <source>Tables that pass: %1 of %2, and any made later.</source>
        <translation>%2 个表中有 %1 个通过，以后新建的表也会通过。</translation>
    </message>
    <message>
        <source>Tables that pass: %1 of %2.</source>
        <translation>%2 个表中有 %1 个通过。</translation>
    </message>
    <message>
        <source>They come from %1.</source>
        <translation>它们来自 %1。</translation>
    </message>
    <message>
        <source>Ticking changes the shared rule set %1.</source>
        <translation>勾选会修改共享规则集 %1。</translation>
    </message>
    <message>
        <source>Another rule decides about %1. Change it under Rules.</source>
        <translation>%1 由另一条规则决定。请在“规则”中修改。</translation>
    </message>
    <message>
        <source>Keep the row with the greater</source>
        <translation>保留此列较大的行</translation>
    </message>
    <message>
        <source>Keep the row with the lesser</source>
        <translation>保留此列较小的行</translation>
    </message>
    <message>
        <source>Add up both changes to</source>
        <translation>累加双方对此列的变更</translation>
    </message>
    <message>
        <source>%1 has failed</source>
        <translation>%1 已失败</translation>
    </message>
    <message>
        <source>%1 has queued an error</source>
        <translation>%1 的错误队列中有新错误</translation>
    </message>
    <message>
        <source>A transaction could not be applied. See the Errors pane.</source>
        <translation>有一个事务无法应用。请查看“错误”面板。</translation>
    </message>
    <message>
        <source>%1 is lagging</source>
        <translation>%1 延迟过高</translation>
    </message>
    <message>
        <source>Its lag has passed the warning level of %1.</source>
        <translation>其延迟已超过警告阈值 %1。</translation>
    </message>
    <message>
        <source>%1 has a large backlog</source>
        <translation>%1 积压过多</translation>
    </message>
    <message>
        <source>Its backlog has passed the warning level of %1 messages.</source>
        <translation>其积压已超过警告阈值（%1 条消息）。</translation>
    </message>
    <message>
        <source>%1 new warnings and failures</source>
        <translation>%1 个新的警告和故障</translation>
    </message>
    <message>
        <source>It is switched off.</source>
        <translation>它已被关闭。</translation>
    </message>
    <message>
        <source>It is busy with a copy.</source>
        <translation>它正在处理拷贝。</translation>
    </message>
    <message>
        <source>Its schedule is switched off.</source>
        <translation>它的调度已被关闭。</translation>
    </message>
    <message>
        <source>It waits for its window, which opens at %1.</source>
        <translation>它在等待调度窗口，窗口将于 %1 开启。</translation>
    </message>
    <message>
        <source>Its schedule has no window left.</source>
        <translation>它的调度已没有剩余窗口。</translation>
    </message>
    <message>
        <source>Queue %1 is full, and %2 holds it.</source>
        <translation>队列 %1 已满，被 %2 占用。</translation>
    </message>
    <message>
        <source>Its schedule lets messages gather for %1.</source>
        <translation>它的调度让消息先汇集 %1。</translation>
    </message>
    <message>
        <source>It has passed nothing on for a moment, as with a large transaction or a slow disk.</source>
        <translation>它暂时没有传出任何消息，可能是遇到大事务或磁盘较慢。</translation>
    </message>
    <message>
        <source>It is catching up, at %1 rows a second.</source>
        <translation>它正以每秒 %1 行的速度追赶。</translation>
    </message>
    <message>
        <source>Messages come faster than the %1 a second that it passes on.</source>
        <translation>消息到达的速度高于它每秒传出的 %1 条。</translation>
    </message>
    <message>
        <source>PNG images (*.png)</source>
        <translation>PNG 图像 (*.png)</translation>
    </message>
    <message>
        <source>SVG drawings (*.svg)</source>
        <translation>SVG 图形 (*.svg)</translation>
    </message>
    <message>
        <source>CSV tables (*.csv)</source>
        <translation>CSV 表格 (*.csv)</translation>
    </message>
    <message>
        <source>%1 and %2 more</source>
        <translation>%1 及另外 %2 个</translation>
    </message>
    <message>
        <source>Dismiss</source>
        <translation>关闭</translation>
    </message>
    <message>
        <source>The edited rules are not running yet</source>
        <translation>修改后的规则尚未生效</translation>
    </message>
    <message>
        <source>nothing has arrived yet</source>
        <translation>尚未收到任何内容</translation>
    </message>
    <message>
        <source>On node</source>
        <translation>所在节点</translation>
    </message>
    <message>
        <source>%1 without a node</source>
        <translation>没有节点的%1</translation>
    </message>
    <message>
        <source>%1 so far, trying again now</source>
        <translation>已重试 %1 次，正在再次尝试</translation>
    </message>
    <message>
        <source>Capture %1</source>
        <translation>捕获 %1</translation>
    </message>
    <message>
        <source>Apply %1</source>
        <comment>noun</comment>
        <translation>应用 %1</translation>
    </message>
    <message>
        <source>Removes %1</source>
        <translation>将移除 %1</translation>
    </message>
    <message>
        <source>Restarts %1</source>
        <translation>将重启 %1</translation>
    </message>
    <message>
        <source>Adds %1</source>
        <translation>将添加 %1</translation>
    </message>
    <message>
        <source>What will change</source>
        <translation>将要更改的内容</translation>
    </message>
    <message>
        <source>The test found a problem, which is shown below.</source>
        <translation>测试发现了问题，详见下方。</translation>
    </message>
    <message>
        <source>Details</source>
        <translation>详情</translation>
    </message>
    <message>
        <source>A client of queue %1</source>
        <translation>队列 %1 的客户端</translation>
    </message>
    <message>
        <source>%1 waiting</source>
        <translation>%1 条待取</translation>
    </message>
    <message>
        <source>It is split off, and has a queue of its own.</source>
        <translation>已拆分，使用自己的队列。</translation>
    </message>
    <message>
        <source>The rules or schedules of %1 and %2 cannot be combined. They stay two wires, with a new queue %3 between them.</source>
        <translation>%1 与 %2 的规则或调度无法合并。它们仍是两条连线，中间新增队列 %3。</translation>
    </message>
    <message>
        <source>These go with the node: %1.</source>
        <translation>以下内容随节点一起移除：%1。</translation>
    </message>
    <message>
        <source>%1 joins %2 and %3 already, and stays as it is.</source>
        <translation>%1 已连接 %2 与 %3，保持不变。</translation>
    </message>
    <message>
        <source>Grant it to %1</source>
        <translation>授权给 %1</translation>
    </message>
    <message>
        <source>Make %1 its owner</source>
        <translation>将所有者设为 %1</translation>
    </message>
    <message>
        <source>Take any payload</source>
        <translation>接受任意载荷</translation>
    </message>
    <message>
        <source>Execute what it matches</source>
        <translation>执行匹配的内容</translation>
    </message>
    <message>
        <source>Remove its action</source>
        <translation>移除其动作</translation>
    </message>
    <message>
        <source>A client takes its messages from the queue above it. Wire that queue instead.</source>
        <translation>客户端从其上方的队列取消息。请连接该队列。</translation>
    </message>
    <message>
        <source>change %1</source>
        <translation>更改 %1</translation>
    </message>
    <message>
        <source>Create the folder</source>
        <translation>创建文件夹</translation>
    </message>
    <message>
        <source>Choose a folder…</source>
        <translation>选择文件夹…</translation>
    </message>
    <message>
        <source>choose a folder</source>
        <translation>选择文件夹</translation>
    </message>
    <message>
        <source>Each directory needs a name of its own.</source>
        <translation>每个目录都需要一个不重复的名称。</translation>
    </message>
    <message>
        <source>Name</source>
        <translation>名称</translation>
    </message>
    <message>
        <source>A file lands in the destination&apos;s directory of the same name.</source>
        <translation>文件会放入目的地的同名目录。</translation>
    </message>
    <message>
        <source>Payload</source>
        <translation>载荷</translation>
    </message>
    <message>
        <source>Row changes (LCRs)</source>
        <translation>行变更（LCR）</translation>
    </message>
    <message>
        <source>Text</source>
        <translation>文本</translation>
    </message>
    <message>
        <source>Bytes</source>
        <translation>字节</translation>
    </message>
    <message>
        <source>Messages of any other kind are refused.</source>
        <translation>其他类型的消息会被拒绝。</translation>
    </message>
    <message>
        <source>Split limit</source>
        <translation>拆分上限</translation>
    </message>
    <message>
        <source>The size limit of what it keeps for a wire that is split off.</source>
        <translation>为已拆分的连线保留的内容的大小上限。</translation>
    </message>
    <message>
        <source>How long messages that users enqueued here are kept after their delivery.</source>
        <translation>用户在此入队的消息在送达后保留多久。</translation>
    </message>
    <message>
        <source>Owner</source>
        <translation>所有者</translation>
    </message>
    <message>
        <source>Nobody</source>
        <translation>无</translation>
    </message>
    <message>
        <source>The wires that leave this queue act as its owner.</source>
        <translation>从此队列出发的连线以其所有者的身份运行。</translation>
    </message>
    <message>
        <source>May enqueue</source>
        <translation>可入队者</translation>
    </message>
    <message>
        <source>No others</source>
        <translation>无其他人</translation>
    </message>
    <message>
        <source>Whose wires from this node&apos;s other queues it admits, besides its owner&apos;s.</source>
        <translation>除所有者外，还允许谁的连线从本节点的其他队列向此入队。</translation>
    </message>
    <message>
        <source>Privileges</source>
        <translation>权限</translation>
    </message>
    <message>
        <source>Without an owner, every wire may use it.</source>
        <translation>没有所有者时，所有连线都可以使用。</translation>
    </message>
    <message>
        <source>May execute</source>
        <translation>可执行者</translation>
    </message>
    <message>
        <source>Whose wires may use it, besides its owner&apos;s.</source>
        <translation>除所有者外，还允许谁的连线使用。</translation>
    </message>
    <message>
        <source>Directories for files</source>
        <translation>文件目录</translation>
    </message>
    <message>
        <source>Add a directory</source>
        <translation>添加目录</translation>
    </message>
    <message>
        <source>handled by SQL</source>
        <translation>由 SQL 处理</translation>
    </message>
    <message>
        <source>enqueued on %1</source>
        <translation>入队到 %1</translation>
    </message>
    <message>
        <source>not executed</source>
        <translation>不执行</translation>
    </message>
    <message>
        <source>Handler</source>
        <translation>处理器</translation>
    </message>
    <message>
        <source>SQL to run instead, such as INSERT INTO inbox VALUES (:payload)</source>
        <translation>改为运行的 SQL，例如 INSERT INTO inbox VALUES (:payload)</translation>
    </message>
    <message>
        <source>It runs in the apply&apos;s transaction, with :old_COLUMN, :new_COLUMN, :operation, :table, :origin, :tag, :scn and :payload.</source>
        <translation>它在应用的事务中运行，可使用 :old_COLUMN、:new_COLUMN、:operation、:table、:origin、:tag、:scn 和 :payload。</translation>
    </message>
    <message>
        <source>Enqueue on</source>
        <translation>入队到</translation>
    </message>
    <message>
        <source>No queue</source>
        <translation>不入队</translation>
    </message>
    <message>
        <source>A queue of this node that also gets what matches, as a user&apos;s message.</source>
        <translation>本节点的一个队列，匹配的内容也会作为用户消息放入其中。</translation>
    </message>
    <message>
        <source>Otherwise it is only enqueued.</source>
        <translation>否则只入队。</translation>
    </message>
    <message>
        <source>An SQL condition on a change, such as new.Total &gt; old.Total, or on the payload of a message.</source>
        <translation>针对变更的 SQL 条件，例如 new.Total &gt; old.Total；也可针对消息的 payload。</translation>
    </message>
    <message>
        <source>Client</source>
        <translation>客户端</translation>
    </message>
    <message>
        <source>Add a queue, capture, apply or client</source>
        <translation>添加队列、捕获、应用或客户端</translation>
    </message>
    <message>
        <source>Add a queue or client</source>
        <translation>添加队列或客户端</translation>
    </message>
    <message>
        <source>Add a client</source>
        <translation>添加客户端</translation>
    </message>
    <message>
        <source>It gets users&apos; messages, never captured changes. A program takes them with redoweave-cli dequeue, and until then they wait.</source>
        <translation>它只接收用户消息，不接收捕获的变更。消息会一直等待，直到有程序用 redoweave-cli dequeue 取走。</translation>
    </message>
    <message>
        <source>Client without a queue</source>
        <translation>没有队列的客户端</translation>
    </message>
    <message>
        <source>Split queue %1</source>
        <translation>拆分队列 %1</translation>
    </message>
    <message>
        <source>Dequeued</source>
        <translation>已出队</translation>
    </message>
    <message>
        <source>It alone keeps the shared queue %1 from draining. Splitting it off would free that.</source>
        <translation>只有它使共享队列 %1 无法排空。将它拆分即可释放该队列。</translation>
    </message>
    <message>
        <source>Rewind which capture?</source>
        <translation>回退哪个捕获？</translation>
    </message>
    <message>
        <source>Bypass %1?</source>
        <translation>绕过 %1？</translation>
    </message>
    <message>
        <source>Bypass</source>
        <translation>绕过</translation>
    </message>
    <message>
        <source>bypass %1</source>
        <translation>绕过 %1</translation>
    </message>
    <message>
        <source>Browse the queue</source>
        <translation>浏览队列</translation>
    </message>
    <message>
        <source>Shows what the queue holds, and takes nothing.</source>
        <translation>显示队列中的内容，不会取走任何消息。</translation>
    </message>
    <message>
        <source>Send a message…</source>
        <translation>发送消息…</translation>
    </message>
    <message>
        <source>Enqueues text, JSON, bytes, a row change or a file.</source>
        <translation>将文本、JSON、字节、行变更或文件入队。</translation>
    </message>
    <message>
        <source>Split off</source>
        <translation>拆分</translation>
    </message>
    <message>
        <source>Moves what is kept for the destinations behind this wire to a queue of their own, so that the shared queue drains.</source>
        <translation>把为此连线下游目的地保留的内容移入单独的队列，使共享队列得以排空。</translation>
    </message>
    <message>
        <source>Merge back</source>
        <translation>合并</translation>
    </message>
    <message>
        <source>Has the destinations behind this wire use the shared queue again.</source>
        <translation>让此连线下游的目的地重新使用共享队列。</translation>
    </message>
    <message>
        <source>Rewind…</source>
        <translation>回退…</translation>
    </message>
    <message>
        <source>Sends changes again from the capture&apos;s archive.</source>
        <translation>从捕获的归档中重新发送变更。</translation>
    </message>
    <message>
        <source>Bypass this node</source>
        <translation>绕过此节点</translation>
    </message>
    <message>
        <source>Removes the node and wires its senders to its destinations. The origins still hold what it held.</source>
        <translation>移除该节点，并把其上游直接连到其下游。它持有的内容仍保存在各起源处。</translation>
    </message>
    <message>
        <source>Send again after SCN</source>
        <translation>重发此 SCN 之后的内容</translation>
    </message>
    <message>
        <source>Rewind %1?</source>
        <translation>回退 %1？</translation>
    </message>
    <message>
        <source>What follows this SCN is sent again from the archive. Each apply skips what it already has, so nothing is applied twice.</source>
        <translation>此 SCN 之后的内容将从归档中重新发送。各应用会跳过已有的部分，不会重复应用。</translation>
    </message>
    <message>
        <source>Rewind</source>
        <translation>回退</translation>
    </message>
    <message>
        <source>Slot holds %1 of WAL</source>
        <translation>复制槽占用 %1 WAL</translation>
    </message>
    <message>
        <source>WAL that the server keeps for each slot</source>
        <translation>服务器为各复制槽保留的 WAL</translation>
    </message>
    <message>
        <source>No server chosen</source>
        <translation>尚未选择服务器</translation>
    </message>
    <message>
        <source>Allow setting the replica identity</source>
        <translation>允许设置复制标识</translation>
    </message>
    <message>
        <source>Keep %1</source>
        <translation>保留 %1</translation>
    </message>
    <message>
        <source>The type that the column gets when this apply creates it.</source>
        <translation>此应用创建该列时使用的类型。</translation>
    </message>
    <message>
        <source>Choose a column&apos;s type</source>
        <translation>指定列的类型</translation>
    </message>
    <message>
        <source>Connected. Tables: %1.</source>
        <translation>已连接。表：%1 个。</translation>
    </message>
    <message>
        <source>Connected to %1, over TLS. Tables: %2.</source>
        <translation>已通过 TLS 连接到 %1。表：%2 个。</translation>
    </message>
    <message>
        <source>Connected to %1, without TLS. Tables: %2.</source>
        <translation>已连接到 %1，未使用 TLS。表：%2 个。</translation>
    </message>
    <message>
        <source>Wire it to see what it needs as a source or a target.</source>
        <translation>连线之后即可看到它作为源或目标还缺什么。</translation>
    </message>
    <message>
        <source>Copy the SQL for all %1</source>
        <translation>复制全部 %1 条 SQL</translation>
    </message>
    <message>
        <source>Asking the keychain…</source>
        <translation>正在查询钥匙串…</translation>
    </message>
    <message>
        <source>No keychain answers on this desktop. Put the password in %1, or type it here each time that the window opens.</source>
        <translation>此桌面没有可用的钥匙串。请把密码写入 %1，或每次打开窗口时在此输入。</translation>
    </message>
    <message>
        <source>No keychain took the password, so it lasts until the window closes. To keep it, put it in %1.</source>
        <translation>密码未能存入钥匙串，只保留到窗口关闭。如需长期保存，请写入 %1。</translation>
    </message>
    <message>
        <source>The keychain would not remove the password. Remove it there.</source>
        <translation>钥匙串未能删除该密码。请在钥匙串中删除。</translation>
    </message>
    <message>
        <source>Forget the password</source>
        <translation>忘记密码</translation>
    </message>
    <message>
        <source>Password</source>
        <translation>密码</translation>
    </message>
    <message>
        <source>It goes to the desktop&apos;s keychain, for this user, host, port and database. redoweave-cli reads %1 instead.</source>
        <translation>密码按此用户、主机、端口和数据库存入桌面钥匙串。redoweave-cli 则读取 %1。</translation>
    </message>
    <message>
        <source>In the keychain</source>
        <translation>已存入钥匙串</translation>
    </message>
    <message>
        <source>None, or from %1</source>
        <translation>无，或取自 %1</translation>
    </message>
    <message>
        <source>From ~/.postgresql</source>
        <translation>取自 ~/.postgresql</translation>
    </message>
    <message>
        <source>libpq&apos;s default</source>
        <translation>libpq 的默认值</translation>
    </message>
    <message>
        <source>If the server insists</source>
        <translation>服务器要求时使用</translation>
    </message>
    <message>
        <source>If the server offers it</source>
        <translation>服务器支持时使用</translation>
    </message>
    <message>
        <source>Required</source>
        <translation>必须使用</translation>
    </message>
    <message>
        <source>Verify the certificate</source>
        <translation>验证证书</translation>
    </message>
    <message>
        <source>Verify the host too</source>
        <translation>验证证书和主机名</translation>
    </message>
    <message>
        <source>Only the last makes sure that the server is the one that you mean.</source>
        <translation>只有最后一项能确保连接的正是你指定的服务器。</translation>
    </message>
    <message>
        <source>Authority</source>
        <translation>CA 证书</translation>
    </message>
    <message>
        <source>The certificate that the server&apos;s is verified against.</source>
        <translation>用于验证服务器证书的根证书。</translation>
    </message>
    <message>
        <source>Certificate</source>
        <translation>客户端证书</translation>
    </message>
    <message>
        <source>Yours, if the server asks for one.</source>
        <translation>你的证书，在服务器要求时使用。</translation>
    </message>
    <message>
        <source>Private key</source>
        <translation>私钥</translation>
    </message>
    <message>
        <source>The key of your certificate.</source>
        <translation>你的证书对应的私钥。</translation>
    </message>
    <message>
        <source>Write it as host=db dbname=shop user=ann, or as postgresql://ann@db/shop.</source>
        <translation>请写成 host=db dbname=shop user=ann，或 postgresql://ann@db/shop。</translation>
    </message>
    <message>
        <source>A key&apos;s password cannot be kept here. Put it in a libpq service file.</source>
        <translation>私钥的密码不能保存在这里。请写入 libpq 的服务文件。</translation>
    </message>
    <message>
        <source>As a string</source>
        <translation>连接字符串</translation>
    </message>
    <message>
        <source>The same as one libpq connection string or URI, which can set more. A password in it goes to the keychain.</source>
        <translation>以 libpq 连接字符串或 URI 表示的同一设置，还可设置更多选项。其中的密码会存入钥匙串。</translation>
    </message>
    <message>
        <source>A port is a number from 1 to 65535.</source>
        <translation>端口是 1 到 65535 之间的数字。</translation>
    </message>
    <message>
        <source>Host</source>
        <translation>主机</translation>
    </message>
    <message>
        <source>Name or address</source>
        <translation>名称或地址</translation>
    </message>
    <message>
        <source>Port</source>
        <translation>端口</translation>
    </message>
    <message>
        <source>Named as the user</source>
        <translation>与用户同名</translation>
    </message>
    <message>
        <source>User</source>
        <translation>用户</translation>
    </message>
    <message>
        <source>Your login name</source>
        <translation>你的登录名</translation>
    </message>
    <message>
        <source>Kind</source>
        <translation>类型</translation>
    </message>
    <message>
        <source>Go on from the present?</source>
        <translation>从当前位置继续？</translation>
    </message>
    <message>
        <source>The changes in between are lost, so every target then needs a new copy.</source>
        <translation>其间的变更已丢失，之后每个目标都需要重新复制。</translation>
    </message>
    <message>
        <source>Move it to the keychain</source>
        <translation>移入钥匙串</translation>
    </message>
    <message>
        <source>Copy the SQL</source>
        <translation>复制 SQL</translation>
    </message>
    <message>
        <source>May set the replica identity</source>
        <translation>允许设置复制标识</translation>
    </message>
    <message>
        <source>Gives tables REPLICA IDENTITY FULL, so that the server logs their old values. It then writes more WAL.</source>
        <translation>为表设置 REPLICA IDENTITY FULL，使服务器记录旧值。服务器会因此写入更多 WAL。</translation>
    </message>
    <message>
        <source>Removing this capture drops its replication slot.</source>
        <translation>移除此捕获会删除其复制槽。</translation>
    </message>
    <message>
        <source>WAL held</source>
        <translation>占用的 WAL</translation>
    </message>
    <message>
        <source>Cut over…</source>
        <translation>割接…</translation>
    </message>
    <message>
        <source>This machine</source>
        <translation>本机</translation>
    </message>
    <message>
        <source>Reachable</source>
        <translation>可达</translation>
    </message>
    <message>
        <source>Unreachable since %1</source>
        <translation>自 %1 起无法联系</translation>
    </message>
    <message>
        <source>Revision %1</source>
        <translation>修订版 %1</translation>
    </message>
    <message>
        <source>Servers</source>
        <translation>服务器</translation>
    </message>
    <message>
        <source>Credentials</source>
        <translation>凭据</translation>
    </message>
    <message>
        <source>A .creds file, or a file with USER:PASSWORD or a token.</source>
        <translation>.creds 文件，或含有“用户:密码”或令牌的文件。</translation>
    </message>
    <message>
        <source>A file with the certificates to trust.</source>
        <translation>含有受信任证书的文件。</translation>
    </message>
    <message>
        <source>The file&apos;s name</source>
        <translation>文件名</translation>
    </message>
    <message>
        <source>Keeps topologies on one bus apart.</source>
        <translation>用于区分同一总线上的不同拓扑。</translation>
    </message>
    <message>
        <source>Replicas</source>
        <translation>副本数</translation>
    </message>
    <message>
        <source>How many servers of a cluster keep each stream.</source>
        <translation>集群中保存每个流的服务器数量。</translation>
    </message>
    <message>
        <source>Buffer</source>
        <translation>缓冲区</translation>
    </message>
    <message>
        <source>Site</source>
        <translation>站点</translation>
    </message>
    <message>
        <source>One machine</source>
        <translation>单机</translation>
    </message>
    <message>
        <source>A bus of its own</source>
        <translation>专用总线</translation>
    </message>
    <message>
        <source>The topology&apos;s</source>
        <translation>拓扑的总线</translation>
    </message>
    <message>
        <source>Sites and bus</source>
        <translation>站点与总线</translation>
    </message>
    <message>
        <source>No bus</source>
        <translation>无总线</translation>
    </message>
    <message>
        <source>Hold for</source>
        <translation>保留时限</translation>
    </message>
    <message>
        <source>When it has been away for longer, its origins let go of its changes, and it needs a new copy.</source>
        <translation>离线超过此时长后，来源不再为它保留变更，它将需要新副本。</translation>
    </message>
    <message>
        <source>Beyond this the engine raises an alert.</source>
        <translation>超过此值时引擎会发出告警。</translation>
    </message>
    <message>
        <source>Example: %1</source>
        <translation>示例：%1</translation>
    </message>
    <message>
        <source>Staleness</source>
        <translation>陈旧度</translation>
    </message>
    <message>
        <source>Retire…</source>
        <translation>退役…</translation>
    </message>
    <message>
        <source>Waits until all that is on its way from or to this node has arrived, and then takes it out.</source>
        <translation>等待来自或发往此节点的所有消息送达，然后将它移除。</translation>
    </message>
    <message>
        <source>Renames %1</source>
        <translation>重命名 %1</translation>
    </message>
    <message>
        <source>%1 sites</source>
        <translation>%1 个站点</translation>
    </message>
    <message>
        <source>%1 revisions</source>
        <translation>%1 个修订版</translation>
    </message>
    <message>
        <source>%1 off</source>
        <translation>%1 个已关闭</translation>
    </message>
    <message>
        <source>Unreachable</source>
        <translation>无法联系</translation>
    </message>
    <message>
        <source>On for %1 of %2 members. The backlog is their sum, and the lag the worst.</source>
        <translation>%2 个成员中有 %1 个开启。积压为各成员之和，延迟取最差者。</translation>
    </message>
    <message>
        <source>A group of branches sends some tables up to a centre, which sends others down. List the members, and tick the tables on each wire.</source>
        <translation>一组分支把部分表上送到中心，中心再下发另一些表。请列出成员，并在每条连线上勾选表。</translation>
    </message>
    <message>
        <source>Its own site opens it. Its tables show here while that site is reachable.</source>
        <translation>它由所在站点打开。该站点可达时，这里会显示它的表。</translation>
    </message>
    <message>
        <source>Members</source>
        <translation>成员</translation>
    </message>
    <message>
        <source>A single node</source>
        <translation>单个节点</translation>
    </message>
    <message>
        <source>Names with commas between. The node, its parts and its wires then exist once for each.</source>
        <translation>以逗号分隔的名称。该节点及其部件和连线将为每个成员各建一份。</translation>
    </message>
    <message>
        <source>A group of %1. Write {member} for each one&apos;s name in the database, the site, the folders and the rules.</source>
        <translation>该组有 %1 个成员。在数据库、站点、文件夹和规则中可用 {member} 代表各成员的名称。</translation>
    </message>
    <message>
        <source>Member</source>
        <translation>成员</translation>
    </message>
    <message>
        <source>State</source>
        <translation>状态</translation>
    </message>
    <message>
        <source>The machine that runs it.</source>
        <translation>运行它的机器。</translation>
    </message>
    <message>
        <source>This machine, in trouble</source>
        <translation>本机，有故障</translation>
    </message>
    <message>
        <source>Not at this machine&apos;s revision: %1</source>
        <translation>修订版与本机不同：%1</translation>
    </message>
    <message>
        <source>%1 of %2 unreachable</source>
        <translation>%1/%2 无法联系</translation>
    </message>
    <message>
        <source>%1 reachable</source>
        <translation>%1 个可达</translation>
    </message>
    <message>
        <source>Out of reach, and left as they are: %1.</source>
        <translation>无法联系，保持原样：%1。</translation>
    </message>
    <message>
        <source>Deployed to %1.</source>
        <translation>已部署到 %1。</translation>
    </message>
    <message>
        <source>Not deployed to %1. %2</source>
        <translation>未部署到 %1。%2</translation>
    </message>
    <message>
        <source>All of them, without the bus</source>
        <translation>全部站点，不使用总线</translation>
    </message>
    <message>
        <source>Let other sites deploy a topology to it</source>
        <translation>允许其他站点向它部署拓扑</translation>
    </message>
    <message>
        <source>Which site is this machine?</source>
        <translation>本机是哪个站点？</translation>
    </message>
    <message>
        <source>Only that site&apos;s databases are opened here, and the others are watched over the bus. The state folder remembers the choice.</source>
        <translation>本机只打开该站点的数据库，其他站点通过总线监视。状态文件夹会记住此选择。</translation>
    </message>
    <message>
        <source>Start</source>
        <translation>启动</translation>
    </message>
    <message>
        <source>No other site that can be reached lacks it.</source>
        <translation>其他可达的站点都已是此修订版。</translation>
    </message>
    <message>
        <source>It replaces the file at %1. Each checks it against its own databases first.</source>
        <translation>它将替换 %1 上的文件。各站点会先用自己的数据库检查它。</translation>
    </message>
    <message>
        <source>Deploy revision %1?</source>
        <translation>部署修订版 %1？</translation>
    </message>
    <message>
        <source>Deploy</source>
        <translation>部署</translation>
    </message>
    <message>
        <source>full in %1</source>
        <translation>%1 后满</translation>
    </message>
    <message>
        <source>Discarded</source>
        <translation>已丢弃</translation>
    </message>
    <message>
        <source>Passed</source>
        <translation>已通过</translation>
    </message>
    <message>
        <source>about %1</source>
        <translation>约 %1</translation>
    </message>
    <message>
        <source>at most %1</source>
        <translation>最多 %1</translation>
    </message>
    <message>
        <source>the disk of queue %1</source>
        <translation>队列 %1 所在的磁盘</translation>
    </message>
    <message>
        <source>queue %1</source>
        <translation>队列 %1</translation>
    </message>
    <message>
        <source>There is no more room in %1.</source>
        <translation>%1 已没有空间。</translation>
    </message>
    <message>
        <source>Even while it is on, %1 fills in %2.</source>
        <translation>即使保持开启，%1 也会在%2后写满。</translation>
    </message>
    <message>
        <source>As it stands, %1 fills in %2.</source>
        <translation>照此下去，%1 将在%2后写满。</translation>
    </message>
    <message>
        <source>If paused, %1 fills in %2.</source>
        <translation>如果暂停，%1 将在%2后写满。</translation>
    </message>
    <message>
        <source>It cannot catch up: %1 is too slow.</source>
        <translation>无法追平：%1 太慢。</translation>
    </message>
    <message>
        <source>It cannot catch up in its windows.</source>
        <translation>它无法在时间窗内追平。</translation>
    </message>
    <message>
        <source>If it goes on now, it catches up in %1.</source>
        <translation>如果现在继续，追平需要%1。</translation>
    </message>
    <message>
        <source>It catches up in %1.</source>
        <translation>追平需要%1。</translation>
    </message>
    <message>
        <source>After an hour&apos;s pause, it catches up in %1.</source>
        <translation>暂停一小时后，追平需要%1。</translation>
    </message>
    <message>
        <source>Compare with the origins</source>
        <translation>与起源比对</translation>
    </message>
    <message>
        <source>Finds the rows here that differ from what the rules should have delivered.</source>
        <translation>找出这里与规则应送达的内容不同的行。</translation>
    </message>
    <message>
        <source>full</source>
        <translation>已满</translation>
    </message>
    <message>
        <source>Hold if in doubt</source>
        <translation>存疑时暂扣</translation>
    </message>
    <message>
        <source>Changes that could not be mined one by one, as after downtime, are sent as their net difference. It is in doubt where the database was replaced or restored, or where a tag was lost. Holding waits for you.</source>
        <translation>无法逐条挖掘的变更（例如停机之后）会以净差异的形式发送。数据库被替换或还原、或标签丢失时即为存疑。暂扣时会等待您决定。</translation>
    </message>
    <message>
        <source>Verify every</source>
        <translation>校验间隔</translation>
    </message>
    <message>
        <source>How often the target is compared with its origins in the background. A missing or different row raises an alert.</source>
        <translation>在后台将目标与其起源比对的频率。有缺失或不同的行时会发出告警。</translation>
    </message>
    <message>
        <source>Never</source>
        <translation>从不</translation>
    </message>
    <message>
        <source>Rows: %1 · tables: %2</source>
        <translation>行：%1 · 表：%2</translation>
    </message>
    <message>
        <source>Missing: %1 · different: %2 · extra: %3</source>
        <translation>缺失：%1 · 不同：%2 · 多余：%3</translation>
    </message>
    <message>
        <source>Left out, with changes on their way: %1</source>
        <translation>因变更尚在途中而略过：%1</translation>
    </message>
    <message>
        <source>In %1</source>
        <translation>%1 后</translation>
    </message>
    <message>
        <source>Due</source>
        <translation>已到期</translation>
    </message>
    <message>
        <source>Under way</source>
        <translation>进行中</translation>
    </message>
    <message>
        <source>Verified</source>
        <translation>校验</translation>
    </message>
    <message>
        <source>Compared</source>
        <translation>已比对</translation>
    </message>
    <message>
        <source>Next time</source>
        <translation>下次校验</translation>
    </message>
    <message>
        <source>%1 has not passed its verification</source>
        <translation>%1 未通过校验</translation>
    </message>
    <message>
        <source>Equal</source>
        <translation>一致</translation>
    </message>
    <message>
        <source>Equal where compared</source>
        <translation>已比对的部分一致</translation>
    </message>
    <message>
        <source>Nothing could be compared</source>
        <translation>没有可比对的内容</translation>
    </message>
    <message>
        <source>Not yet</source>
        <translation>尚未校验</translation>
    </message>
    <message>
        <source>%1. The last was %2 ago</source>
        <translation>%1。上次校验在 %2 前</translation>
    </message>
    <message>
        <source>%1, %2 ago</source>
        <translation>%1，%2 前</translation>
    </message>
    <message>
        <source>Differs</source>
        <translation>不一致</translation>
    </message>
    <message>
        <source>Cannot verify</source>
        <translation>无法校验</translation>
    </message>
    <message>
        <source>Rewrite</source>
        <translation>重写</translation>
    </message>
    <message>
        <source>Rewrite %1 at the target?</source>
        <translation>要在目标库中重写 %1 吗？</translation>
    </message>
    <message>
        <source>What the rules no longer deliver is removed from the target for good.</source>
        <translation>规则不再传送的内容将从目标库中永久移除。</translation>
    </message>
    <message>
        <source>%1 needs your decision</source>
        <translation>%1 需要你来决定</translation>
    </message>
    <message>
        <source>Enroll sites…</source>
        <translation>登记站点…</translation>
    </message>
    <message>
        <source>Makes the bus&apos;s configuration, and an identity and a folder for each site.</source>
        <translation>生成总线的配置，并为每个站点生成身份和文件夹。</translation>
    </message>
    <message>
        <source>Rate limit</source>
        <translation>速率上限</translation>
    </message>
    <message>
        <source>The most that it sends. Between sites, compressed bytes count. Enter 0 for no limit.</source>
        <translation>它的最高发送速率。站点之间按压缩后的字节计算。输入 0 表示不限制。</translation>
    </message>
    <message>
        <source>Operators</source>
        <translation>运维站点</translation>
    </message>
    <message>
        <source>The sites that may command the others, read their rows and deploy.</source>
        <translation>可以向其他站点下达命令、读取其行并部署的站点。</translation>
    </message>
    <message>
        <source>Move a database</source>
        <translation>迁移数据库</translation>
    </message>
    <message>
        <source>A running application&apos;s data goes to another database, with a checklist up to the cut-over.</source>
        <translation>把运行中的应用程序的数据迁往另一个数据库，并以清单跟踪直至割接。</translation>
    </message>
    <message>
        <source>Makes this database fit for the application to run on, and lists what is not.</source>
        <translation>使应用程序能够在此数据库上运行，并列出尚不满足之处。</translation>
    </message>
    <message>
        <source>Move to %1</source>
        <translation>迁移到 %1</translation>
    </message>
    <message>
        <source>Mapping…</source>
        <translation>映射…</translation>
    </message>
    <message>
        <source>Shows the tables, columns and rows that will arrive, and edits them.</source>
        <translation>显示将要到达的表、列和行，并可编辑。</translation>
    </message>
    <message>
        <source>A shared schedule serves several wires, and has a switch that holds them all.</source>
        <translation>共享调度供多条连线使用，它的开关可同时暂停这些连线。</translation>
    </message>
    <message>
        <source>Held up by</source>
        <translation>受阻于</translation>
    </message>
    <message>
        <source>%1 behind</source>
        <translation>落后 %1</translation>
    </message>
    <message>
        <source>up to date</source>
        <translation>已是最新</translation>
    </message>
    <message>
        <source>Show it</source>
        <translation>定位</translation>
    </message>
    <message>
        <source>The most that the bus holds for one wire.</source>
        <translation>总线为一条连线最多保存的数据量。</translation>
    </message>
    <message>
        <source>Column types</source>
        <translation>列类型</translation>
    </message>
    <message>
        <source>In the key</source>
        <translation>属于键</translation>
    </message>
    <message>
        <source>Add to the key</source>
        <translation>加入键</translation>
    </message>
    <message>
        <source>Open a table to give it a substitute key.</source>
        <translation>展开一张表即可为它指定替代键。</translation>
    </message>
    <message>
        <source>, </source>
        <comment>between clauses</comment>
        <translation>，</translation>
    </message>
    <message>
        <source>%1 would fail</source>
        <translation>%1 条会失败</translation>
    </message>
    <message>
        <source>%1 more would pass</source>
        <translation>会多通过 %1 条</translation>
    </message>
    <message>
        <source>%1 fewer would pass</source>
        <translation>会少通过 %1 条</translation>
    </message>
    <message>
        <source>%1 would arrive with other values</source>
        <translation>%1 条到达时的值会不同</translation>
    </message>
    <message>
        <source>The archive has no change from the last hour.</source>
        <translation>归档中没有最近一小时的变更。</translation>
    </message>
    <message>
        <source>Of the last hour&apos;s first %1 changes, %2.</source>
        <translation>最近一小时的前 %1 条变更中，%2。</translation>
    </message>
    <message>
        <source>Of the last hour&apos;s %1 changes, %2.</source>
        <translation>最近一小时的 %1 条变更中，%2。</translation>
    </message>
    <message>
        <source>none would fare otherwise</source>
        <translation>没有一条的结果会不同</translation>
    </message>
    <message>
        <source>%1 would be rewritten</source>
        <translation>%1 行会被改写</translation>
    </message>
    <message>
        <source>%1 would be added</source>
        <translation>会增加 %1 行</translation>
    </message>
    <message>
        <source>%1 would be removed</source>
        <translation>会移除 %1 行</translation>
    </message>
    <message>
        <source>Of the rows at the target, %1.</source>
        <translation>在目标端，%1。</translation>
    </message>
    <message>
        <source>No row at the target would change.</source>
        <translation>目标端的行不会有任何变化。</translation>
    </message>
    <message>
        <source>The rows have not all been counted.</source>
        <translation>行数尚未统计完整。</translation>
    </message>
    <message>
        <source>Always take the source&apos;s in %1</source>
        <translation>在 %1 中总是采用源端的值</translation>
    </message>
    <message>
        <source>Always keep the target&apos;s in %1</source>
        <translation>在 %1 中总是保留目标端的值</translation>
    </message>
    <message>
        <source>Start the topology or activate your edits, and then ask for the copy.</source>
        <translation>请先启动拓扑或使修改生效，然后再请求拷贝。</translation>
    </message>
    <message>
        <source>Mistake in an edit</source>
        <translation>修改有误</translation>
    </message>
    <message>
        <source>In your edits: %1</source>
        <translation>在尚未生效的修改中：%1</translation>
    </message>
    <message>
        <source>Stored as</source>
        <translation>存储名称</translation>
    </message>
    <message>
        <source>Transactions in its error queue: %1.</source>
        <translation>其错误队列中的事务：%1。</translation>
    </message>
    <message>
        <source>Nothing newer has been heard from its source.</source>
        <translation>尚未收到其源端更新的消息。</translation>
    </message>
    <message>
        <source>Map of the canvas</source>
        <translation>画布缩略图</translation>
    </message>
    <message>
        <source>%1 nodes</source>
        <translation>%1 个节点</translation>
    </message>
    <message>
        <source>%1 sources</source>
        <translation>%1 个源</translation>
    </message>
    <message>
        <source>%1 targets</source>
        <translation>%1 个目标</translation>
    </message>
    <message>
        <source>%1 %2</source>
        <comment>a count, then a state</comment>
        <translation>%1 个%2</translation>
    </message>
    <message>
        <source>Click to zoom in.</source>
        <translation>单击以放大。</translation>
    </message>
    <message>
        <source>Not active yet</source>
        <translation>尚未生效</translation>
    </message>
    <message>
        <source>Held up</source>
        <translation>受阻</translation>
    </message>
    <message>
        <source>%1 waiting · lag %2</source>
        <translation>积压 %1 · 延迟 %2</translation>
    </message>
    <message>
        <source>Nothing is waiting</source>
        <translation>没有积压</translation>
    </message>
    <message>
        <source>Target: %1</source>
        <translation>目标：%1</translation>
    </message>
    <message>
        <source>Source: %1</source>
        <translation>源：%1</translation>
    </message>
    <message>
        <source>Upstream: %1</source>
        <translation>上游：%1</translation>
    </message>
    <message>
        <source>held up</source>
        <translation>受阻</translation>
    </message>
    <message>
        <source>Mistake</source>
        <translation>有误</translation>
    </message>
    <message>
        <source>Replicates FILE as it last ran, with no window.</source>
        <translation>不打开窗口，按 FILE 上次运行时的拓扑复制。</translation>
    </message>
    <message>
        <source>With --background, lets operators deploy to this site.</source>
        <translation>与 --background 连用，允许运维站点向本站点部署。</translation>
    </message>
    <message>
        <source>--background needs a topology file.</source>
        <translation>--background 需要一个拓扑文件。</translation>
    </message>
    <message>
        <source>It opens. Tables: %1.</source>
        <translation>可以打开。表：%1。</translation>
    </message>
    <message>
        <source>%1 (%2)</source>
        <translation>%1 (%2)</translation>
    </message>
    <message>
        <source>Never lock the file</source>
        <translation>从不锁定文件</translation>
    </message>
    <message>
        <source>Nothing has arrived yet</source>
        <translation>尚无数据到达</translation>
    </message>
    <message>
        <source>Each commit then arrives by itself. The mode stays with the file.</source>
        <translation>这样每次提交都单独到达。该模式会随文件保留。</translation>
    </message>
    <message>
        <source>For an application that takes the file for itself and does not wait. Commits may merge.</source>
        <translation>适用于独占文件且不等待的应用程序。多次提交可能合并。</translation>
    </message>
</context>
<context>
    <name>redoweave::ui::Actions</name>
    <message>
        <source>&amp;File</source>
        <translation>文件(&amp;F)</translation>
    </message>
    <message>
        <source>&amp;Edit</source>
        <translation>编辑(&amp;E)</translation>
    </message>
    <message>
        <source>&amp;View</source>
        <translation>视图(&amp;V)</translation>
    </message>
    <message>
        <source>&amp;Run</source>
        <translation>运行(&amp;R)</translation>
    </message>
    <message>
        <source>&amp;Help</source>
        <translation>帮助(&amp;H)</translation>
    </message>
    <message>
        <source>&amp;New</source>
        <translation>新建(&amp;N)</translation>
    </message>
    <message>
        <source>&amp;Open…</source>
        <translation>打开(&amp;O)…</translation>
    </message>
    <message>
        <source>Open &amp;recent</source>
        <translation>最近打开(&amp;R)</translation>
    </message>
    <message>
        <source>Re&amp;load</source>
        <translation>重新载入(&amp;L)</translation>
    </message>
    <message>
        <source>Run the &amp;demo</source>
        <translation>运行演示(&amp;D)</translation>
    </message>
    <message>
        <source>&amp;Save</source>
        <translation>保存(&amp;S)</translation>
    </message>
    <message>
        <source>Save &amp;as…</source>
        <translation>另存为(&amp;A)…</translation>
    </message>
    <message>
        <source>&amp;Quit</source>
        <translation>退出(&amp;Q)</translation>
    </message>
    <message>
        <source>&amp;Undo</source>
        <translation>撤销(&amp;U)</translation>
    </message>
    <message>
        <source>&amp;Redo</source>
        <translation>重做(&amp;R)</translation>
    </message>
    <message>
        <source>Add a &amp;source</source>
        <translation>添加源(&amp;S)</translation>
    </message>
    <message>
        <source>Add a re&amp;lay</source>
        <translation>添加中转(&amp;L)</translation>
    </message>
    <message>
        <source>Add a &amp;target</source>
        <translation>添加目标(&amp;T)</translation>
    </message>
    <message>
        <source>&amp;Wire the selected nodes</source>
        <translation>连接所选节点(&amp;W)</translation>
    </message>
    <message>
        <source>&amp;Delete</source>
        <translation>删除(&amp;D)</translation>
    </message>
    <message>
        <source>Select &amp;all</source>
        <translation>全选(&amp;A)</translation>
    </message>
    <message>
        <source>Select &amp;next</source>
        <translation>选择下一个(&amp;N)</translation>
    </message>
    <message>
        <source>Select &amp;previous</source>
        <translation>选择上一个(&amp;P)</translation>
    </message>
    <message>
        <source>Arran&amp;ge the nodes</source>
        <translation>自动排列节点(&amp;G)</translation>
    </message>
    <message>
        <source>Zoom &amp;in</source>
        <translation>放大(&amp;I)</translation>
    </message>
    <message>
        <source>Zoom &amp;out</source>
        <translation>缩小(&amp;O)</translation>
    </message>
    <message>
        <source>&amp;Fit to the window</source>
        <translation>适合窗口(&amp;F)</translation>
    </message>
    <message>
        <source>&amp;Dark theme</source>
        <translation>深色主题(&amp;D)</translation>
    </message>
    <message>
        <source>&amp;Start</source>
        <translation>启动(&amp;S)</translation>
    </message>
    <message>
        <source>S&amp;top</source>
        <translation>停止(&amp;T)</translation>
    </message>
    <message>
        <source>Switch all wires &amp;off</source>
        <translation>关闭全部连线(&amp;O)</translation>
    </message>
    <message>
        <source>Switch all wires o&amp;n</source>
        <translation>开启全部连线(&amp;N)</translation>
    </message>
    <message>
        <source>&amp;Check the databases again</source>
        <translation>重新检查数据库(&amp;C)</translation>
    </message>
    <message>
        <source>&amp;About Redoweave</source>
        <translation>关于 Redoweave(&amp;A)</translation>
    </message>
    <message>
        <source>Designs, runs and monitors replication between databases.</source>
        <translation>设计、运行并监控数据库之间的复制。</translation>
    </message>
    <message>
        <source>Free software under the GNU General Public License, version 3 or later. Built with Qt, QCustomPlot and SQLite.</source>
        <translation>本程序是自由软件，依 GNU 通用公共许可证第 3 版或更高版本发布。使用 Qt、QCustomPlot 和 SQLite 构建。</translation>
    </message>
    <message>
        <source>Export the canvas</source>
        <translation>导出画布</translation>
    </message>
    <message>
        <source>Export the canvas as &amp;PNG…</source>
        <translation>将画布导出为 PNG(&amp;P)…</translation>
    </message>
    <message>
        <source>Export the canvas as S&amp;VG…</source>
        <translation>将画布导出为 SVG(&amp;V)…</translation>
    </message>
    <message>
        <source>&amp;Cut</source>
        <translation>剪切(&amp;C)</translation>
    </message>
    <message>
        <source>C&amp;opy</source>
        <translation>复制(&amp;O)</translation>
    </message>
    <message>
        <source>Past&amp;e</source>
        <translation>粘贴(&amp;E)</translation>
    </message>
    <message>
        <source>As the system</source>
        <translation>跟随系统</translation>
    </message>
    <message>
        <source>Add a te&amp;mplate</source>
        <translation>添加模板(&amp;M)</translation>
    </message>
    <message>
        <source>Go to the &amp;inspector</source>
        <translation>转到检查器(&amp;I)</translation>
    </message>
    <message>
        <source>Go to the can&amp;vas</source>
        <translation>转到画布(&amp;V)</translation>
    </message>
    <message>
        <source>Lan&amp;guage</source>
        <translation>语言(&amp;G)</translation>
    </message>
    <message>
        <source>&amp;Pause all</source>
        <translation>全部暂停(&amp;P)</translation>
    </message>
    <message>
        <source>Switches every wire off, while the captures go on. Resuming switches the same wires on again.</source>
        <translation>关闭所有连线，捕获照常进行。恢复时重新打开同样的连线。</translation>
    </message>
    <message>
        <source>Res&amp;ume all</source>
        <translation>全部恢复(&amp;U)</translation>
    </message>
    <message>
        <source>Resume all</source>
        <translation>全部恢复</translation>
    </message>
    <message>
        <source>Pause all</source>
        <translation>全部暂停</translation>
    </message>
    <message>
        <source>Add a &amp;queue</source>
        <translation>添加队列(&amp;Q)</translation>
    </message>
    <message>
        <source>Add a client</source>
        <translation>添加客户端</translation>
    </message>
    <message>
        <source>&amp;Flip the switch</source>
        <translation>切换开关(&amp;F)</translation>
    </message>
    <message>
        <source>Start as a site…</source>
        <translation>作为站点启动…</translation>
    </message>
    <message>
        <source>Deploy to all sites…</source>
        <translation>部署到所有站点…</translation>
    </message>
    <message>
        <source>Rename</source>
        <translation>重命名</translation>
    </message>
    <message>
        <source>&amp;Find…</source>
        <translation>查找(&amp;F)…</translation>
    </message>
    <message>
        <source>&amp;Activate the edits</source>
        <translation>使修改生效(&amp;A)</translation>
    </message>
    <message>
        <source>&amp;Manual</source>
        <translation>手册(&amp;M)</translation>
    </message>
    <message>
        <source>SQLite extensions…</source>
        <translation>SQLite 扩展…</translation>
    </message>
</context>
<context>
    <name>redoweave::ui::Canvas</name>
    <message>
        <source>Canvas</source>
        <translation>画布</translation>
    </message>
    <message>
        <source>add a node</source>
        <translation>添加节点</translation>
    </message>
    <message>
        <source>Select two or more nodes to wire them from left to right.</source>
        <translation>请选择两个或更多节点，以从左到右连接它们。</translation>
    </message>
    <message>
        <source>delete</source>
        <translation>删除</translation>
    </message>
    <message>
        <source>arrange</source>
        <translation>排列</translation>
    </message>
    <message>
        <source>wire</source>
        <translation>连线</translation>
    </message>
    <message>
        <source>move</source>
        <translation>移动</translation>
    </message>
    <message>
        <source>add a database</source>
        <translation>添加数据库</translation>
    </message>
    <message>
        <source>Select nodes to copy. The wires between them come along.</source>
        <translation>请选择要复制的节点，它们之间的连线会一并复制。</translation>
    </message>
    <message>
        <source>The clipboard holds no part of a topology.</source>
        <translation>剪贴板中没有拓扑的内容。</translation>
    </message>
    <message>
        <source>paste</source>
        <translation>粘贴</translation>
    </message>
    <message>
        <source>The wire will do if %1 stops forwarding: what arrives there is then applied, and goes no further. Each database needs a wire of its own from every source that it is to follow.</source>
        <translation>只要 %1 停止转发，这条连线就可行：到达那里的变更只被应用，不再传递。每个数据库都需要从它要跟随的每个源各连一条线。</translation>
    </message>
    <message>
        <source>Wire and stop forwarding</source>
        <translation>连线并停止转发</translation>
    </message>
    <message>
        <source>add a template</source>
        <translation>添加模板</translation>
    </message>
    <message>
        <source>A queue or a client belongs to a node. Drop it on one, or select one first.</source>
        <translation>队列和客户端必须属于某个节点。请拖放到节点上，或先选中一个节点。</translation>
    </message>
    <message>
        <source>add a queue</source>
        <translation>添加队列</translation>
    </message>
    <message>
        <source>add a client</source>
        <translation>添加客户端</translation>
    </message>
    <message>
        <source>A client&apos;s switch works once the client has been started.</source>
        <translation>客户端启动过之后，其开关才可用。</translation>
    </message>
</context>
<context>
    <name>redoweave::ui::ChangeDiffView</name>
    <message>
        <source>Values</source>
        <translation>值</translation>
    </message>
    <message>
        <source>Column</source>
        <translation>列</translation>
    </message>
    <message>
        <source>The origin changed this value.</source>
        <translation>起源修改了此值。</translation>
    </message>
    <message>
        <source>The target has another value than the change expects.</source>
        <translation>目标中的值与此变更预期的不同。</translation>
    </message>
    <message>
        <source>The target differs, but this is no conflict.</source>
        <translation>目标中的值不同，但这不构成冲突。</translation>
    </message>
    <message>
        <source>no such row</source>
        <translation>没有此行</translation>
    </message>
    <message>
        <source>You have edited this value.</source>
        <translation>你已编辑此值。</translation>
    </message>
    <message>
        <source>That is not a value. Write NULL, a number of at most 64 bits, &apos;text&apos; with each &apos; doubled, or bytes as x&apos;00ff&apos;.</source>
        <translation>这不是有效的值。请输入 NULL、不超过 64 位的数字、&apos;文本&apos;（其中的 &apos; 写两次），或形如 x&apos;00ff&apos; 的字节。</translation>
    </message>
    <message>
        <source>Old (source)</source>
        <translation>旧值（源端）</translation>
    </message>
    <message>
        <source>Incoming (source)</source>
        <translation>传入值（源端）</translation>
    </message>
    <message>
        <source>Current (target)</source>
        <translation>当前值（目标端）</translation>
    </message>
</context>
<context>
    <name>redoweave::ui::Charts</name>
    <message>
        <source>Wires</source>
        <translation>连线</translation>
    </message>
    <message>
        <source>Applies</source>
        <translation>应用</translation>
    </message>
    <message>
        <source>Staleness</source>
        <translation>陈旧度</translation>
    </message>
    <message>
        <source>Queues</source>
        <translation>队列</translation>
    </message>
    <message>
        <source>Export the charts as CSV…</source>
        <translation>将图表导出为 CSV…</translation>
    </message>
    <message>
        <source>Export the charts as PNG…</source>
        <translation>将图表导出为 PNG…</translation>
    </message>
    <message>
        <source>Export</source>
        <translation>导出</translation>
    </message>
    <message>
        <source>bytes</source>
        <translation>字节</translation>
    </message>
    <message>
        <source>messages</source>
        <translation>消息数</translation>
    </message>
    <message>
        <source>%1 (top %2)</source>
        <translation>%1（前 %2 个）</translation>
    </message>
    <message>
        <source>Reading…</source>
        <translation>正在读取…</translation>
    </message>
    <message>
        <source>Nothing was recorded in this time.</source>
        <translation>这段时间没有记录。</translation>
    </message>
    <message>
        <source>Slots</source>
        <translation>复制槽</translation>
    </message>
    <message>
        <source>%1, and if paused</source>
        <translation>%1（含暂停后的预测）</translation>
    </message>
    <message>
        <source>If paused</source>
        <translation>若暂停</translation>
    </message>
    <message>
        <source>Targets</source>
        <translation>目标</translation>
    </message>
</context>
<context>
    <name>redoweave::ui::ComparePanel</name>
    <message>
        <source>no such row</source>
        <translation>无此行</translation>
    </message>
    <message>
        <source>Differences: %1</source>
        <translation>差异：%1</translation>
    </message>
    <message>
        <source>repaired: %1</source>
        <translation>已修复：%1</translation>
    </message>
    <message>
        <source>shown: %1</source>
        <translation>已显示：%1</translation>
    </message>
    <message>
        <source>rows: %1</source>
        <translation>行：%1</translation>
    </message>
    <message>
        <source>tables: %1</source>
        <translation>表：%1</translation>
    </message>
    <message>
        <source>rows left out, with changes on their way: %1</source>
        <translation>因变更在途而略过的行：%1</translation>
    </message>
    <message>
        <source>Compare finds the rows of a target that differ from what the rules should have delivered. Changes on their way are no differences, so writers need not stop.</source>
        <translation>比对会找出目标中与规则应送达的内容不同的行。在途的变更不算差异，因此无需停止写入。</translation>
    </message>
    <message>
        <source>Compare</source>
        <translation>比对</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>取消</translation>
    </message>
    <message>
        <source>Differences</source>
        <translation>差异</translation>
    </message>
    <message>
        <source>Finding</source>
        <translation>结果</translation>
    </message>
    <message>
        <source>Table</source>
        <translation>表</translation>
    </message>
    <message>
        <source>Row</source>
        <translation>行</translation>
    </message>
    <message>
        <source>Values</source>
        <translation>值</translation>
    </message>
    <message>
        <source>Column</source>
        <translation>列</translation>
    </message>
    <message>
        <source>Expected</source>
        <translation>应有的值</translation>
    </message>
    <message>
        <source>At the target</source>
        <translation>目标中的值</translation>
    </message>
    <message>
        <source>Apply</source>
        <comment>noun</comment>
        <translation>应用</translation>
    </message>
    <message>
        <source>Progress</source>
        <translation>进度</translation>
    </message>
    <message>
        <source>The comparison failed.</source>
        <translation>比对失败。</translation>
    </message>
    <message>
        <source>The target holds what the rules should have delivered.</source>
        <translation>目标的内容与规则应送达的一致。</translation>
    </message>
    <message>
        <source>Cancelled. A table is repaired whole or not at all.</source>
        <translation>已取消。每张表要么全部修复，要么保持原样。</translation>
    </message>
    <message>
        <source>Repair the target of %1?</source>
        <translation>要修复 %1 的目标吗？</translation>
    </message>
    <message>
        <source>It is compared again. Then missing rows are inserted, different ones are overwritten, and extra ones are deleted for good. The apply stands still meanwhile, and no origin is changed.</source>
        <translation>将重新比对，然后插入缺失的行、覆盖不同的行，并永久删除多余的行。其间应用暂停，任何起源都不会被改动。</translation>
    </message>
    <message>
        <source>Repair</source>
        <translation>修复</translation>
    </message>
    <message>
        <source>Hashing both sides…</source>
        <translation>正在计算两侧的哈希…</translation>
    </message>
    <message>
        <source>Narrowing down what differs…</source>
        <translation>正在缩小差异范围…</translation>
    </message>
    <message>
        <source>Repairing…</source>
        <translation>正在修复…</translation>
    </message>
    <message>
        <source>note</source>
        <translation>提示</translation>
    </message>
    <message>
        <source>problem</source>
        <translation>问题</translation>
    </message>
    <message>
        <source>No table could be compared.</source>
        <translation>没有任何表可以比对。</translation>
    </message>
    <message>
        <source>missing</source>
        <translation>缺失</translation>
    </message>
    <message>
        <source>extra</source>
        <translation>多余</translation>
    </message>
    <message>
        <source>different</source>
        <translation>不同</translation>
    </message>
    <message>
        <source>%1, repaired</source>
        <translation>%1，已修复</translation>
    </message>
    <message>
        <source>Repair all…</source>
        <translation>全部修复…</translation>
    </message>
    <message>
        <source>Repair this row…</source>
        <translation>修复此行…</translation>
    </message>
    <message>
        <source>Trace this row</source>
        <translation>追踪这一行</translation>
    </message>
    <message>
        <source>It is inserted at the target.</source>
        <translation>该行将被插入目标端。</translation>
    </message>
    <message>
        <source>It is deleted from the target for good.</source>
        <translation>该行将从目标端永久删除。</translation>
    </message>
    <message>
        <source>Its differing values are overwritten at the target.</source>
        <translation>目标端该行不同的值将被覆盖。</translation>
    </message>
    <message>
        <source>Repair the row of %1 with %2?</source>
        <translation>要修复 %1 中 %2 的行吗？</translation>
    </message>
</context>
<context>
    <name>redoweave::ui::ConflictsPanel</name>
    <message>
        <source>Update conflict</source>
        <translation>更新冲突</translation>
    </message>
    <message>
        <source>Delete conflict</source>
        <translation>删除冲突</translation>
    </message>
    <message>
        <source>Uniqueness conflict</source>
        <translation>唯一性冲突</translation>
    </message>
    <message>
        <source>Missing row</source>
        <translation>行缺失</translation>
    </message>
    <message>
        <source>overwrite</source>
        <translation>覆盖</translation>
    </message>
    <message>
        <source>discard</source>
        <translation>丢弃</translation>
    </message>
    <message>
        <source>maximum</source>
        <translation>最大值</translation>
    </message>
    <message>
        <source>minimum</source>
        <translation>最小值</translation>
    </message>
    <message>
        <source>additive</source>
        <translation>累加</translation>
    </message>
    <message>
        <source>both</source>
        <translation>双方</translation>
    </message>
    <message>
        <source>Newer</source>
        <translation>较新</translation>
    </message>
    <message>
        <source>Older</source>
        <translation>较旧</translation>
    </message>
    <message>
        <source>Clear…</source>
        <translation>清除…</translation>
    </message>
    <message>
        <source>Resolved conflicts</source>
        <translation>已解决的冲突</translation>
    </message>
    <message>
        <source>Time</source>
        <translation>时间</translation>
    </message>
    <message>
        <source>Table</source>
        <translation>表</translation>
    </message>
    <message>
        <source>Row</source>
        <translation>行</translation>
    </message>
    <message>
        <source>Kept</source>
        <translation>保留</translation>
    </message>
    <message>
        <source>Lost values</source>
        <translation>被舍弃的值</translation>
    </message>
    <message>
        <source>Apply</source>
        <comment>noun</comment>
        <translation>应用</translation>
    </message>
    <message>
        <source>No resolved conflicts. Each would be listed here, with the values that lost.</source>
        <translation>没有已解决的冲突。每个已解决的冲突都会连同被舍弃的值列在这里。</translation>
    </message>
    <message>
        <source>Clear the record of these conflicts?</source>
        <translation>清除这些冲突的记录？</translation>
    </message>
    <message>
        <source>The losing values of the conflicts of %1 on this page, and of all older ones, will be gone for good. No row changes.</source>
        <translation>%1 在本页及更早的冲突中被舍弃的值将永久丢失。数据行不会改变。</translation>
    </message>
    <message>
        <source>Clear</source>
        <translation>清除</translation>
    </message>
    <message>
        <source>source</source>
        <translation>源端</translation>
    </message>
    <message>
        <source>target</source>
        <translation>目标端</translation>
    </message>
    <message>
        <source>%1 with SCN %2 from %3, resolved by %4. The target&apos;s row is shown as it was then.</source>
        <translation>%1：来自 %3 的 SCN %2，按“%4”解决。目标端的行为当时的值。</translation>
    </message>
</context>
<context>
    <name>redoweave::ui::CutOverForm</name>
    <message>
        <source>Cut over</source>
        <translation>割接</translation>
    </message>
    <message>
        <source>Cut over to %1</source>
        <translation>割接到 %1</translation>
    </message>
    <message>
        <source>Working…</source>
        <translation>正在处理…</translation>
    </message>
    <message>
        <source>Findings</source>
        <translation>发现的问题</translation>
    </message>
    <message>
        <source>Accept all that is found, and go on</source>
        <translation>接受所有发现的问题并继续</translation>
    </message>
    <message>
        <source>Keep a way back: the old database then follows the new one</source>
        <translation>保留回退路径：此后旧数据库跟随新数据库</translation>
    </message>
    <message>
        <source>What cannot be carried over, or is found wrong, appears here.</source>
        <translation>无法迁移或发现有误的内容将显示在此处。</translation>
    </message>
    <message>
        <source>Finish the move…</source>
        <translation>结束迁移…</translation>
    </message>
    <message>
        <source>Prepare</source>
        <translation>准备</translation>
    </message>
    <message>
        <source>Prepare while the application still runs: that completes the schema, compares the rows and checks the foreign keys. Then stop the application and cut over, which is quick, and start it here.</source>
        <translation>请在应用程序仍在运行时进行准备：补全模式、比较各行并检查外键。然后停止应用程序并割接（很快即可完成），再在此数据库上启动它。</translation>
    </message>
    <message>
        <source>Close</source>
        <translation>关闭</translation>
    </message>
    <message>
        <source>Apply or undo your other edits first.</source>
        <translation>请先应用或撤销其他编辑。</translation>
    </message>
    <message>
        <source>Press Start first.</source>
        <translation>请先点击“启动”。</translation>
    </message>
    <message>
        <source>Catching up…</source>
        <translation>正在追平…</translation>
    </message>
    <message>
        <source>Completing the schema…</source>
        <translation>正在补全模式…</translation>
    </message>
    <message>
        <source>Comparing the rows…</source>
        <translation>正在比较各行…</translation>
    </message>
    <message>
        <source>Checking the foreign keys…</source>
        <translation>正在检查外键…</translation>
    </message>
    <message>
        <source>Analysing…</source>
        <translation>正在收集统计信息…</translation>
    </message>
    <message>
        <source>Setting the sequences…</source>
        <translation>正在设置序列…</translation>
    </message>
    <message>
        <source>Turning the wire round…</source>
        <translation>正在反转连线…</translation>
    </message>
    <message>
        <source>Waiting for %1…</source>
        <translation>正在等待 %1…</translation>
    </message>
    <message>
        <source>%1 is no longer a target.</source>
        <translation>%1 已不再是目标。</translation>
    </message>
    <message>
        <source>The application cannot run here yet. Mend what is listed, or accept it.</source>
        <translation>应用程序尚不能在此运行。请修正所列问题，或接受它们。</translation>
    </message>
    <message>
        <source>Prepared. Stop the application, and cut over.</source>
        <translation>准备完毕。请停止应用程序，然后割接。</translation>
    </message>
    <message>
        <source>Cut over. Start the application on %1.</source>
        <translation>割接完成。请在 %1 上启动应用程序。</translation>
    </message>
    <message>
        <source>The old database follows it.</source>
        <translation>旧数据库将跟随它。</translation>
    </message>
    <message>
        <source>Finish the move?</source>
        <translation>结束迁移？</translation>
    </message>
    <message>
        <source>Replication ends for good, and with it the way back. All that was added to both databases for it is removed. Their data stays.</source>
        <translation>复制将永久结束，回退路径也随之失效。为此添加到两个数据库中的所有内容都会被删除，数据保持不变。</translation>
    </message>
    <message>
        <source>Finish</source>
        <translation>结束</translation>
    </message>
    <message>
        <source>The move is over, and what was added to its databases has been removed.</source>
        <translation>迁移已结束，添加到两个数据库中的内容已删除。</translation>
    </message>
    <message>
        <source>Nothing was found.</source>
        <translation>未发现问题。</translation>
    </message>
    <message>
        <source>Nothing was removed. Mend what is listed, or accept it.</source>
        <translation>未删除任何内容。请修正所列问题，或接受它们。</translation>
    </message>
</context>
<context>
    <name>redoweave::ui::Document</name>
    <message>
        <source>reload</source>
        <translation>重新加载</translation>
    </message>
</context>
<context>
    <name>redoweave::ui::EnrollForm</name>
    <message>
        <source>Enroll sites</source>
        <translation>登记站点</translation>
    </message>
    <message>
        <source>Sites</source>
        <translation>站点</translation>
    </message>
    <message>
        <source>Folder</source>
        <translation>文件夹</translation>
    </message>
    <message>
        <source>Enroll</source>
        <translation>登记</translation>
    </message>
    <message>
        <source>All new sites</source>
        <translation>所有新站点</translation>
    </message>
    <message>
        <source>Only %1</source>
        <translation>仅 %1</translation>
    </message>
    <message>
        <source>Makes a folder for the bus&apos;s server, and one for each site with the topology and an identity of its own. Give each site its folder alone. Sites that are already enrolled are left as they are.</source>
        <translation>为总线服务器生成一个文件夹，并为每个站点各生成一个，内含拓扑和该站点自己的身份。每个站点只应拿到自己的文件夹。已登记的站点保持不变。</translation>
    </message>
    <message>
        <source>Choose…</source>
        <translation>选择…</translation>
    </message>
    <message>
        <source>Close</source>
        <translation>关闭</translation>
    </message>
    <message>
        <source>Save the topology first.</source>
        <translation>请先保存拓扑。</translation>
    </message>
    <message>
        <source>Working…</source>
        <translation>正在处理…</translation>
    </message>
    <message>
        <source>%1 sites</source>
        <translation>%1 个站点</translation>
    </message>
    <message>
        <source>Enrolled: %1.</source>
        <translation>已登记：%1。</translation>
    </message>
    <message>
        <source>Left as they were: %1.</source>
        <translation>保持不变：%1。</translation>
    </message>
    <message>
        <source>Revoked, since the topology no longer has them: %1.</source>
        <translation>因拓扑中已不存在而吊销：%1。</translation>
    </message>
    <message>
        <source>Still revoked: %1.</source>
        <translation>仍处于吊销状态：%1。</translation>
    </message>
    <message>
        <source>The bus&apos;s server starts from %1, in that folder.</source>
        <translation>请在该文件夹中用 %1 启动总线服务器。</translation>
    </message>
    <message>
        <source>%1 has changed. Restart the bus&apos;s server with it, which loses nothing.</source>
        <translation>%1 已更改。请用它重启总线服务器，这不会丢失任何数据。</translation>
    </message>
    <message>
        <source>Revoke the enrolled sites that this topology does not have</source>
        <translation>吊销此拓扑中没有的已登记站点</translation>
    </message>
</context>
<context>
    <name>redoweave::ui::ErrorView</name>
    <message>
        <source>The transaction&apos;s changes</source>
        <translation>该事务的变更</translation>
    </message>
    <message>
        <source>Retry</source>
        <translation>重试</translation>
    </message>
    <message>
        <source>Applies the transaction again. To change an old or incoming value first, double-click it.</source>
        <translation>重新应用该事务。如需先修改旧值或传入值，请双击它。</translation>
    </message>
    <message>
        <source>Applies the transaction. Each row in conflict becomes the incoming one.</source>
        <translation>应用该事务。发生冲突的行整行改为传入的行。</translation>
    </message>
    <message>
        <source>Applies the transaction, but leaves each row in conflict as it is.</source>
        <translation>应用该事务，但发生冲突的行保持原样。</translation>
    </message>
    <message>
        <source>Always…</source>
        <translation>总是…</translation>
    </message>
    <message>
        <source>Adds a conflict handler, which decides this conflict and later ones.</source>
        <translation>添加冲突处理器，由它解决此冲突及以后的冲突。</translation>
    </message>
    <message>
        <source>Delete…</source>
        <translation>删除…</translation>
    </message>
    <message>
        <source>Passes over the whole transaction.</source>
        <translation>跳过整个事务。</translation>
    </message>
    <message>
        <source>Delete this transaction?</source>
        <translation>删除此事务？</translation>
    </message>
    <message>
        <source>None of the changes of SCN %1 from %2 will be applied here, so the two databases may stay different. This cannot be undone.</source>
        <translation>来自 %2 的 SCN %1 的所有变更都不会在此应用，两个数据库可能因此保持不一致。此操作无法撤销。</translation>
    </message>
    <message>
        <source>Delete</source>
        <translation>删除</translation>
    </message>
    <message>
        <source>Reading…</source>
        <translation>正在读取…</translation>
    </message>
    <message>
        <source>Earlier changes…</source>
        <translation>之前的变更…</translation>
    </message>
    <message>
        <source>%1 of %2 fails: %3 %4</source>
        <translation>第 %1/%2 项失败：%3 %4</translation>
    </message>
    <message>
        <source>%1 of %2: %3 %4</source>
        <translation>第 %1/%2 项：%3 %4</translation>
    </message>
    <message>
        <source>Later changes…</source>
        <translation>之后的变更…</translation>
    </message>
    <message>
        <source>Retry with edits</source>
        <translation>按修改重试</translation>
    </message>
    <message>
        <source>Trace this row</source>
        <translation>追踪这一行</translation>
    </message>
    <message>
        <source>Take the source&apos;s</source>
        <translation>采用源端</translation>
    </message>
    <message>
        <source>Keep the target&apos;s</source>
        <translation>保留目标端</translation>
    </message>
</context>
<context>
    <name>redoweave::ui::ErrorsPanel</name>
    <message>
        <source>Errors</source>
        <translation>错误</translation>
    </message>
    <message>
        <source>Apply</source>
        <comment>noun</comment>
        <translation>应用</translation>
    </message>
    <message>
        <source>Origin</source>
        <translation>起源</translation>
    </message>
    <message>
        <source>SCN</source>
        <translation>SCN</translation>
    </message>
    <message>
        <source>Table</source>
        <translation>表</translation>
    </message>
    <message>
        <source>Retry all</source>
        <translation>全部重试</translation>
    </message>
    <message>
        <source>Delete all…</source>
        <translation>全部删除…</translation>
    </message>
    <message>
        <source>Delete every queued error?</source>
        <translation>删除队列中的所有错误？</translation>
    </message>
    <message>
        <source>Transactions that will never be applied: %1, and any that fail before you answer. This cannot be undone.</source>
        <translation>将有 %1 个事务（以及在你确认之前新失败的事务）永远不会被应用。此操作无法撤销。</translation>
    </message>
    <message>
        <source>Delete all</source>
        <translation>全部删除</translation>
    </message>
    <message>
        <source>Dismiss</source>
        <translation>关闭</translation>
    </message>
    <message>
        <source>No errors. A transaction that cannot be applied would wait here, whole.</source>
        <translation>没有错误。无法应用的事务会完整地保留在这里。</translation>
    </message>
    <message>
        <source>It failed again. %1</source>
        <translation>再次失败。%1</translation>
    </message>
    <message>
        <source>%1 transactions failed again.</source>
        <translation>%1 个事务再次失败。</translation>
    </message>
    <message>
        <source>add a conflict handler</source>
        <translation>添加冲突处理器</translation>
    </message>
    <message>
        <source>The handler is in the draft. This error is retried as soon as it is in effect.</source>
        <translation>冲突处理器已加入草稿。它一生效，就会重试此错误。</translation>
    </message>
    <message>
        <source>Apply and retry</source>
        <translation>应用并重试</translation>
    </message>
    <message>
        <source>Save and retry</source>
        <translation>保存并重试</translation>
    </message>
</context>
<context>
    <name>redoweave::ui::EventsPanel</name>
    <message>
        <source>Events</source>
        <translation>事件</translation>
    </message>
    <message>
        <source>Time</source>
        <translation>时间</translation>
    </message>
    <message>
        <source>Element</source>
        <translation>元素</translation>
    </message>
    <message>
        <source>State</source>
        <translation>状态</translation>
    </message>
    <message>
        <source>Detail</source>
        <translation>详情</translation>
    </message>
    <message>
        <source>Remark</source>
        <translation>提示</translation>
    </message>
    <message>
        <source>Filter</source>
        <translation>筛选</translation>
    </message>
    <message>
        <source>Changes of state and remarks appear here while replication runs.</source>
        <translation>复制运行期间，状态变化和提示会显示在这里。</translation>
    </message>
</context>
<context>
    <name>redoweave::ui::ExtensionList</name>
    <message>
        <source>SQLite extensions</source>
        <translation>SQLite 扩展</translation>
    </message>
    <message>
        <source>File</source>
        <translation>文件</translation>
    </message>
    <message>
        <source>None is loaded.</source>
        <translation>尚未加载任何扩展。</translation>
    </message>
    <message>
        <source>Add…</source>
        <translation>添加…</translation>
    </message>
    <message>
        <source>Remove</source>
        <translation>移除</translation>
    </message>
    <message>
        <source>It stays loaded until the window is closed.</source>
        <translation>窗口关闭之前它仍保持加载。</translation>
    </message>
    <message>
        <source>An extension gives SQLite targets and rules your application&apos;s own functions, collations and virtual tables. It is a program that runs with your rights, so add only what you trust.</source>
        <translation>扩展为 SQLite 目标和规则提供应用程序自己的函数、排序规则和虚拟表。它是以您的权限运行的程序，请只添加您信任的扩展。</translation>
    </message>
    <message>
        <source>Close</source>
        <translation>关闭</translation>
    </message>
    <message>
        <source>It is loaded. Stop and start replication to use it.</source>
        <translation>已加载。请停止并重新启动复制以使用它。</translation>
    </message>
    <message>
        <source>It is loaded.</source>
        <translation>已加载。</translation>
    </message>
</context>
<context>
    <name>redoweave::ui::FileFlow</name>
    <message>
        <source>Open a topology</source>
        <translation>打开拓扑</translation>
    </message>
    <message>
        <source>Save the topology</source>
        <translation>保存拓扑</translation>
    </message>
    <message>
        <source>Save under another name?</source>
        <translation>另存为其他名称？</translation>
    </message>
    <message>
        <source>Queued changes and progress stay with the old file. The new one starts afresh, and replication in this window stops.</source>
        <translation>排队的变更和进度仍属于旧文件。新文件将从头开始，此窗口中的复制会停止。</translation>
    </message>
    <message>
        <source>Save</source>
        <translation>保存</translation>
    </message>
    <message>
        <source>Save without what could not be read?</source>
        <translation>不保留无法读取的内容，仍要保存？</translation>
    </message>
    <message>
        <source>The new file will lack the parts that are listed under Problems. The old file stays as it is.</source>
        <translation>新文件将缺少“问题”中列出的部分。旧文件保持不变。</translation>
    </message>
    <message>
        <source>name the targets&apos; files</source>
        <translation>命名目标的文件</translation>
    </message>
    <message>
        <source>Save the changes to %1?</source>
        <translation>保存对 %1 的更改？</translation>
    </message>
    <message>
        <source>They will be lost otherwise.</source>
        <translation>否则这些更改将会丢失。</translation>
    </message>
    <message>
        <source>Discard</source>
        <translation>丢弃</translation>
    </message>
    <message>
        <source>Stop replicating</source>
        <translation>停止复制</translation>
    </message>
    <message>
        <source>The file as it is now will be kept as %1.</source>
        <translation>当前的文件将保留为 %1。</translation>
    </message>
    <message>
        <source>A new topology had not been saved when Redoweave last ended.</source>
        <translation>Redoweave 上次结束时，有一个新拓扑尚未保存。</translation>
    </message>
    <message>
        <source>Changes to %1 had not been saved when Redoweave last ended.</source>
        <translation>Redoweave 上次结束时，对 %1 的修改尚未保存。</translation>
    </message>
    <message>
        <source>Restore</source>
        <translation>恢复</translation>
    </message>
    <message>
        <source>%1 is no longer on the disk.</source>
        <translation>%1 已不在磁盘上。</translation>
    </message>
    <message>
        <source>Save it again</source>
        <translation>重新保存</translation>
    </message>
    <message>
        <source>Another program has changed %1, and you have unsaved changes here.</source>
        <translation>另一个程序修改了 %1，而此处有未保存的修改。</translation>
    </message>
    <message>
        <source>Take the file&apos;s version</source>
        <translation>采用文件中的版本</translation>
    </message>
    <message>
        <source>Keep mine</source>
        <translation>保留我的</translation>
    </message>
    <message>
        <source>restore</source>
        <translation>恢复</translation>
    </message>
    <message>
        <source>Another program has changed %1</source>
        <translation>另一个程序修改了 %1</translation>
    </message>
    <message>
        <source>Saving would overwrite its changes. If you take the file&apos;s version instead, Undo brings yours back.</source>
        <translation>保存会覆盖它的修改。若改为采用文件中的版本，可用“撤销”找回您的版本。</translation>
    </message>
    <message>
        <source>Overwrite</source>
        <translation>覆盖</translation>
    </message>
    <message>
        <source>Keep replicating without this window?</source>
        <translation>关闭窗口后继续复制吗？</translation>
    </message>
    <message>
        <source>It can go on in the background, where the next window finds it, until you stop it or shut the machine down. If it stops now, it catches up at the next start.</source>
        <translation>复制可以在后台继续，下次打开窗口时会自动连接，直到你停止它或关机。如果现在停止，下次启动时会追上进度。</translation>
    </message>
    <message>
        <source>Keep replicating</source>
        <translation>继续复制</translation>
    </message>
    <message>
        <source>The background engine did not start, so replication goes on in this window. %1</source>
        <translation>后台引擎未能启动，复制将在此窗口中继续。%1</translation>
    </message>
</context>
<context>
    <name>redoweave::ui::Form</name>
    <message>
        <source>change %1</source>
        <translation>更改 %1</translation>
    </message>
    <message>
        <source>Name</source>
        <translation>名称</translation>
    </message>
    <message>
        <source>rename %1</source>
        <translation>重命名 %1</translation>
    </message>
    <message>
        <source>seconds</source>
        <translation>秒</translation>
    </message>
    <message>
        <source>minutes</source>
        <translation>分钟</translation>
    </message>
    <message>
        <source>hours</source>
        <translation>小时</translation>
    </message>
    <message>
        <source>days</source>
        <translation>天</translation>
    </message>
    <message>
        <source>Unit of %1</source>
        <translation>%1的单位</translation>
    </message>
    <message>
        <source>A double quote is not closed.</source>
        <translation>有一个双引号没有闭合。</translation>
    </message>
    <message>
        <source>ms</source>
        <translation>毫秒</translation>
    </message>
    <message>
        <source>Stored as</source>
        <translation>存储名称</translation>
    </message>
    <message>
        <source>Its queued changes and progress are kept under this name, which is also what an origin column shows. With another, it starts afresh.</source>
        <translation>它的排队变更和进度以此名称保存，起源列中显示的也是此名称。换成别的名称，它将从头开始。</translation>
    </message>
</context>
<context>
    <name>redoweave::ui::Hint</name>
    <message>
        <source>Drag a source and a target from the palette, or drop database files here.</source>
        <translation>从组件栏拖入一个源和一个目标，或把数据库文件拖放到这里。</translation>
    </message>
    <message>
        <source>Drag from the dot on a node&apos;s right edge to another node to wire them.</source>
        <translation>从节点右侧的圆点拖到另一个节点，即可连线。</translation>
    </message>
    <message>
        <source>When the wires are in place, press Start.</source>
        <translation>连好线后，点击“启动”。</translation>
    </message>
    <message>
        <source>Double-click %1 to choose its database, or drop the file on it.</source>
        <translation>双击 %1 选择它的数据库，或把文件拖到它上面。</translation>
    </message>
    <message>
        <source>Double-click %1 to say which server and database it is.</source>
        <translation>双击 %1 以指定它的服务器和数据库。</translation>
    </message>
</context>
<context>
    <name>redoweave::ui::InspectorPane</name>
    <message>
        <source>Inspector</source>
        <translation>检查器</translation>
    </message>
    <message>
        <source>%1 selected</source>
        <translation>已选择 %1 项</translation>
    </message>
    <message>
        <source>Topology</source>
        <translation>拓扑</translation>
    </message>
    <message>
        <source>Settings</source>
        <translation>设置</translation>
    </message>
    <message>
        <source>Tables</source>
        <translation>表</translation>
    </message>
    <message>
        <source>Status</source>
        <translation>状态</translation>
    </message>
    <message>
        <source>Shared rule set</source>
        <translation>共享规则集</translation>
    </message>
    <message>
        <source>Shared function</source>
        <translation>共享函数</translation>
    </message>
    <message>
        <source>Shared schedule</source>
        <translation>共享调度</translation>
    </message>
    <message>
        <source>Rules</source>
        <translation>规则</translation>
    </message>
    <message>
        <source>Conflicts</source>
        <translation>冲突</translation>
    </message>
    <message>
        <source>Schedule</source>
        <translation>调度</translation>
    </message>
    <message>
        <source>Queue on %1</source>
        <translation>%1 上的队列</translation>
    </message>
    <message>
        <source>Client</source>
        <translation>客户端</translation>
    </message>
    <message>
        <source>Wire</source>
        <translation>连线</translation>
    </message>
</context>
<context>
    <name>redoweave::ui::Legend</name>
    <message>
        <source>Legend</source>
        <translation>图例</translation>
    </message>
    <message>
        <source>Filter</source>
        <translation>筛选</translation>
    </message>
    <message>
        <source>Click a name to see its line alone, and again to see all. Ctrl+click adds one. Shading shows when it was switched off.</source>
        <translation>点击名称可只看它的曲线，再点一次显示全部。Ctrl+点击可加选。阴影表示它被关闭的时段。</translation>
    </message>
    <message>
        <source>Queue</source>
        <translation>队列</translation>
    </message>
    <message>
        <source>Size</source>
        <translation>大小</translation>
    </message>
    <message>
        <source>Held by</source>
        <translation>占用者</translation>
    </message>
    <message>
        <source>Origin → apply</source>
        <translation>起源 → 应用</translation>
    </message>
    <message>
        <source>Now</source>
        <translation>当前</translation>
    </message>
    <message>
        <source>Apply</source>
        <comment>noun</comment>
        <translation>应用</translation>
    </message>
    <message>
        <source>Backlog</source>
        <translation>积压</translation>
    </message>
    <message>
        <source>Capture</source>
        <translation>捕获</translation>
    </message>
    <message>
        <source>Target</source>
        <translation>目标</translation>
    </message>
    <message>
        <source>Wire</source>
        <translation>连线</translation>
    </message>
</context>
<context>
    <name>redoweave::ui::LogPanel</name>
    <message>
        <source>Search the SQL</source>
        <translation>搜索 SQL</translation>
    </message>
    <message>
        <source>Live</source>
        <translation>实时</translation>
    </message>
    <message>
        <source>Log</source>
        <translation>日志</translation>
    </message>
    <message>
        <source>SCN</source>
        <translation>SCN</translation>
    </message>
    <message>
        <source>Time</source>
        <translation>时间</translation>
    </message>
    <message>
        <source>Table</source>
        <translation>表</translation>
    </message>
    <message>
        <source>Operation</source>
        <translation>操作</translation>
    </message>
    <message>
        <source>Redo SQL</source>
        <translation>重做 SQL</translation>
    </message>
    <message>
        <source>Capture</source>
        <translation>捕获</translation>
    </message>
    <message>
        <source>All tables</source>
        <translation>所有表</translation>
    </message>
    <message>
        <source>Oldest</source>
        <translation>最旧</translation>
    </message>
    <message>
        <source>Older</source>
        <translation>较旧</translation>
    </message>
    <message>
        <source>Newer</source>
        <translation>较新</translation>
    </message>
    <message>
        <source>Show the newest changes as they are captured</source>
        <translation>随捕获显示最新的变更</translation>
    </message>
    <message>
        <source>Undo SQL</source>
        <translation>撤销 SQL</translation>
    </message>
    <message>
        <source>Copy the SQL</source>
        <translation>复制 SQL</translation>
    </message>
    <message>
        <source>Reading at SCN %1…</source>
        <translation>正在读取 SCN %1…</translation>
    </message>
    <message>
        <source>SCN %1 to %2 · changes: %3</source>
        <translation>SCN %1 至 %2 · %3 项变更</translation>
    </message>
    <message>
        <source>The changes that a capture has mined appear here once it has run.</source>
        <translation>捕获运行之后，它挖掘到的变更会显示在这里。</translation>
    </message>
    <message>
        <source>This capture keeps no changes. The rows of a copy are not listed.</source>
        <translation>此捕获没有保留任何变更。拷贝中的行不在此列出。</translation>
    </message>
    <message>
        <source>None of the changes that are kept matches.</source>
        <translation>保留的变更中没有匹配项。</translation>
    </message>
    <message>
        <source>The old values that it needs were not logged.</source>
        <translation>所需的旧值没有被记录。</translation>
    </message>
    <message>
        <source>Rewind to here…</source>
        <translation>回退到此处…</translation>
    </message>
    <message>
        <source>Trace this row</source>
        <translation>追踪这一行</translation>
    </message>
</context>
<context>
    <name>redoweave::ui::MainWindow</name>
    <message>
        <source>Tools</source>
        <translation>工具</translation>
    </message>
    <message>
        <source>Run the demo</source>
        <translation>运行演示</translation>
    </message>
    <message>
        <source>A busy shop database, replicated live through a relay to two targets.</source>
        <translation>一个繁忙的商店数据库，经中转实时复制到两个目标。</translation>
    </message>
    <message>
        <source>New topology</source>
        <translation>新建拓扑</translation>
    </message>
    <message>
        <source>Drag in a source and a target, wire them, and press Start.</source>
        <translation>拖入源和目标，连上线，再点击“启动”。</translation>
    </message>
    <message>
        <source>Open a topology</source>
        <translation>打开拓扑</translation>
    </message>
    <message>
        <source>Edit a saved one, or watch one that is already running.</source>
        <translation>编辑已保存的拓扑，或监控正在运行的拓扑。</translation>
    </message>
    <message>
        <source>The engine has ended. Waiting for it to run again…</source>
        <translation>引擎已结束。正在等待它再次运行…</translation>
    </message>
    <message>
        <source>Activate the edits (%1)</source>
        <translation>使修改生效 (%1)</translation>
    </message>
</context>
<context>
    <name>redoweave::ui::Manual</name>
    <message>
        <source>Manual</source>
        <translation>手册</translation>
    </message>
    <message>
        <source>Back</source>
        <translation>后退</translation>
    </message>
    <message>
        <source>Contents</source>
        <translation>目录</translation>
    </message>
</context>
<context>
    <name>redoweave::ui::MappingView</name>
    <message>
        <source>Mapping</source>
        <translation>映射</translation>
    </message>
    <message>
        <source>Filter</source>
        <translation>筛选</translation>
    </message>
    <message>
        <source>Tables</source>
        <translation>表</translation>
    </message>
    <message>
        <source>Table</source>
        <translation>表</translation>
    </message>
    <message>
        <source>Rows</source>
        <translation>行</translation>
    </message>
    <message>
        <source>Only rows where</source>
        <translation>行的条件</translation>
    </message>
    <message>
        <source>Name at the target</source>
        <translation>目标表名</translation>
    </message>
    <message>
        <source>Value</source>
        <translation>值</translation>
    </message>
    <message>
        <source>Columns</source>
        <translation>列</translation>
    </message>
    <message>
        <source>Source column</source>
        <translation>源列</translation>
    </message>
    <message>
        <source>Type</source>
        <translation>类型</translation>
    </message>
    <message>
        <source>Step</source>
        <translation>步骤</translation>
    </message>
    <message>
        <source>Target column</source>
        <translation>目标列</translation>
    </message>
    <message>
        <source>No tables to show yet.</source>
        <translation>暂无可显示的表。</translation>
    </message>
    <message>
        <source>Tick all</source>
        <translation>全选</translation>
    </message>
    <message>
        <source>Untick all</source>
        <translation>全不选</translation>
    </message>
    <message>
        <source>From %1 to %2, by the rules of %3</source>
        <translation>从 %1 到 %2，按 %3 的规则</translation>
    </message>
    <message>
        <source>Close</source>
        <translation>关闭</translation>
    </message>
    <message>
        <source>All rows, or a condition such as country = &apos;Brazil&apos;</source>
        <translation>所有行，或输入条件，如 country = &apos;Brazil&apos;</translation>
    </message>
    <message>
        <source>Or an expression such as lower(email)</source>
        <translation>或输入表达式，如 lower(email)</translation>
    </message>
    <message>
        <source>Keep</source>
        <translation>保留</translation>
    </message>
    <message>
        <source>Hide</source>
        <translation>隐藏</translation>
    </message>
    <message>
        <source>Blank</source>
        <translation>置空</translation>
    </message>
    <message>
        <source>Keep the last four</source>
        <translation>保留末四位</translation>
    </message>
    <message>
        <source>%1 of %2</source>
        <translation>%1 / %2</translation>
    </message>
    <message>
        <source>Tick this table to have it arrive.</source>
        <translation>勾选此表后它才会到达。</translation>
    </message>
    <message>
        <source>Left out</source>
        <translation>省略</translation>
    </message>
    <message>
        <source>Missing at the target</source>
        <translation>目标中缺少</translation>
    </message>
    <message>
        <source>change the rules of %1</source>
        <translation>更改 %1 的规则</translation>
    </message>
    <message>
        <source>Another rule decides about %1. Change it under Rules.</source>
        <translation>%1 由另一条规则决定。请在“规则”中修改。</translation>
    </message>
    <message>
        <source>change the type of %1</source>
        <translation>更改 %1 的类型</translation>
    </message>
    <message>
        <source>Hash</source>
        <translation>哈希</translation>
    </message>
    <message>
        <source>Activate the edits</source>
        <translation>使修改生效</translation>
    </message>
    <message>
        <source>Start</source>
        <translation>启动</translation>
    </message>
</context>
<context>
    <name>redoweave::ui::MoveChecklist</name>
    <message>
        <source>Copied</source>
        <translation>已拷贝</translation>
    </message>
    <message>
        <source>Verified</source>
        <translation>已校验</translation>
    </message>
    <message>
        <source>Prepared</source>
        <translation>已准备</translation>
    </message>
    <message>
        <source>Cut over</source>
        <comment>done</comment>
        <translation>已割接</translation>
    </message>
    <message>
        <source>Done</source>
        <translation>已完成</translation>
    </message>
    <message>
        <source>Not yet</source>
        <translation>尚未完成</translation>
    </message>
</context>
<context>
    <name>redoweave::ui::Palette</name>
    <message>
        <source>Palette</source>
        <translation>组件</translation>
    </message>
    <message>
        <source>A database whose changes are captured.</source>
        <translation>变更会被捕获的数据库。</translation>
    </message>
    <message>
        <source>A queue on the way, with no database. It passes changes on to many.</source>
        <translation>途中的队列，不带数据库，可把变更转发给多方。</translation>
    </message>
    <message>
        <source>A database to which changes are applied. It is created if it is missing.</source>
        <translation>变更会被应用到的数据库；不存在时自动创建。</translation>
    </message>
    <message>
        <source>Templates</source>
        <translation>模板</translation>
    </message>
    <message>
        <source>Queue</source>
        <translation>队列</translation>
    </message>
    <message>
        <source>A further queue, with wires and limits of its own. Drop it on a node.</source>
        <translation>附加队列，有自己的连线和上限。请拖放到节点上。</translation>
    </message>
    <message>
        <source>Client</source>
        <translation>客户端</translation>
    </message>
    <message>
        <source>Takes users&apos; messages out for another program. Drop it on a node or a queue.</source>
        <translation>为其他程序取出用户消息。请拖放到节点或队列上。</translation>
    </message>
</context>
<context>
    <name>redoweave::ui::Panes</name>
    <message>
        <source>Charts</source>
        <translation>图表</translation>
    </message>
    <message>
        <source>Problems</source>
        <translation>问题</translation>
    </message>
    <message>
        <source>Errors</source>
        <translation>错误</translation>
    </message>
    <message>
        <source>Conflicts</source>
        <translation>冲突</translation>
    </message>
    <message>
        <source>Log</source>
        <translation>日志</translation>
    </message>
    <message>
        <source>Events</source>
        <translation>事件</translation>
    </message>
    <message>
        <source>Enlarge the panes</source>
        <translation>放大面板</translation>
    </message>
    <message>
        <source>Show the canvas again</source>
        <translation>重新显示画布</translation>
    </message>
    <message>
        <source>In the &amp;charts</source>
        <translation>图表操作(&amp;C)</translation>
    </message>
    <message>
        <source>Desktop &amp;notifications</source>
        <translation>桌面通知(&amp;N)</translation>
    </message>
    <message>
        <source>Earlier</source>
        <translation>更早</translation>
    </message>
    <message>
        <source>Later</source>
        <translation>更晚</translation>
    </message>
    <message>
        <source>Live</source>
        <translation>实时</translation>
    </message>
    <message>
        <source>Show a longer time</source>
        <translation>显示更长的时段</translation>
    </message>
    <message>
        <source>Show a shorter time</source>
        <translation>显示更短的时段</translation>
    </message>
    <message>
        <source>Export the charts as CSV…</source>
        <translation>将图表导出为 CSV…</translation>
    </message>
    <message>
        <source>Export the charts as PNG…</source>
        <translation>将图表导出为 PNG…</translation>
    </message>
    <message>
        <source>%1 (%2)</source>
        <translation>%1 (%2)</translation>
    </message>
    <message>
        <source>Queue</source>
        <translation>队列</translation>
    </message>
    <message>
        <source>Trace</source>
        <translation>追踪</translation>
    </message>
    <message>
        <source>Compare</source>
        <translation>比对</translation>
    </message>
    <message>
        <source>Wires</source>
        <translation>连线</translation>
    </message>
</context>
<context>
    <name>redoweave::ui::PlanPreview</name>
    <message>
        <source>At the source</source>
        <translation>源中的值</translation>
    </message>
    <message>
        <source>At the target</source>
        <translation>目标中的值</translation>
    </message>
    <message>
        <source>Definition</source>
        <translation>定义</translation>
    </message>
    <message>
        <source>Left out</source>
        <translation>省略</translation>
    </message>
    <message>
        <source>No row would arrive.</source>
        <translation>没有行会到达。</translation>
    </message>
    <message>
        <source>Nothing is left out.</source>
        <translation>没有省略任何内容。</translation>
    </message>
    <message>
        <source>Rows</source>
        <translation>行</translation>
    </message>
    <message>
        <source>The target has this table already, and keeps it as it is.</source>
        <translation>目标中已有此表，将保持原样。</translation>
    </message>
    <message>
        <source>Definition, with %1 left out</source>
        <translation>定义（省略 %1 项）</translation>
    </message>
</context>
<context>
    <name>redoweave::ui::ProblemsPanel</name>
    <message>
        <source>Problems</source>
        <translation>问题</translation>
    </message>
    <message>
        <source>Where</source>
        <translation>位置</translation>
    </message>
    <message>
        <source>Problem</source>
        <translation>问题</translation>
    </message>
    <message>
        <source>No problems.</source>
        <translation>没有问题。</translation>
    </message>
    <message>
        <source>line %1</source>
        <translation>第 %1 行</translation>
    </message>
    <message>
        <source>Error</source>
        <translation>错误</translation>
    </message>
    <message>
        <source>Warning</source>
        <translation>警告</translation>
    </message>
    <message>
        <source>And %1 more, which show as these are mended.</source>
        <translation>另有 %1 个，修正这些之后即会显示。</translation>
    </message>
    <message>
        <source>%1 members</source>
        <translation>%1 个成员</translation>
    </message>
</context>
<context>
    <name>redoweave::ui::PropagationsPanel</name>
    <message>
        <source>Failures: %1. Next try at %2.</source>
        <translation>已失败 %1 次。下次尝试于 %2。</translation>
    </message>
    <message>
        <source>Opens at %1.</source>
        <translation>将于 %1 开启。</translation>
    </message>
    <message>
        <source>Closes at %1.</source>
        <translation>将于 %1 关闭。</translation>
    </message>
    <message>
        <source>%1, which is beyond its warning level</source>
        <translation>%1，已超过警告阈值</translation>
    </message>
    <message>
        <source>Draft</source>
        <translation>草稿</translation>
    </message>
    <message>
        <source>Switched on</source>
        <translation>已开启</translation>
    </message>
    <message>
        <source>Switched off</source>
        <translation>已关闭</translation>
    </message>
    <message>
        <source>On</source>
        <translation>开</translation>
    </message>
    <message>
        <source>Name</source>
        <translation>名称</translation>
    </message>
    <message>
        <source>Queues</source>
        <translation>队列</translation>
    </message>
    <message>
        <source>State</source>
        <translation>状态</translation>
    </message>
    <message>
        <source>Backlog</source>
        <translation>积压</translation>
    </message>
    <message>
        <source>Size</source>
        <translation>大小</translation>
    </message>
    <message>
        <source>Lag</source>
        <translation>延迟</translation>
    </message>
    <message>
        <source>Rows/s</source>
        <translation>行/秒</translation>
    </message>
    <message>
        <source>Detail</source>
        <translation>详情</translation>
    </message>
    <message>
        <source>Filter</source>
        <translation>筛选</translation>
    </message>
    <message>
        <source>Switch on</source>
        <translation>启用</translation>
    </message>
    <message>
        <source>Switch off</source>
        <translation>停用</translation>
    </message>
    <message>
        <source>Wires</source>
        <translation>连线</translation>
    </message>
    <message>
        <source>Drag from the dot on a node to another node to make a wire.</source>
        <translation>从节点上的圆点拖到另一个节点即可创建连线。</translation>
    </message>
</context>
<context>
    <name>redoweave::ui::QueuePanel</name>
    <message>
        <source>Older</source>
        <translation>较旧</translation>
    </message>
    <message>
        <source>Newer</source>
        <translation>较新</translation>
    </message>
    <message>
        <source>Queued messages</source>
        <translation>队列中的消息</translation>
    </message>
    <message>
        <source>SCN</source>
        <translation>SCN</translation>
    </message>
    <message>
        <source>Time</source>
        <translation>时间</translation>
    </message>
    <message>
        <source>From</source>
        <translation>起点</translation>
    </message>
    <message>
        <source>Kind</source>
        <translation>类型</translation>
    </message>
    <message>
        <source>Held for</source>
        <translation>等待方</translation>
    </message>
    <message>
        <source>Message</source>
        <translation>消息</translation>
    </message>
    <message>
        <source>Queue</source>
        <translation>队列</translation>
    </message>
    <message>
        <source>Captured by %1</source>
        <translation>由 %1 捕获</translation>
    </message>
    <message>
        <source>Enqueued on %1</source>
        <translation>在 %1 入队</translation>
    </message>
    <message>
        <source>a first subscriber</source>
        <translation>首个订阅者</translation>
    </message>
    <message>
        <source>Messages %1 to %2, oldest first</source>
        <translation>第 %1 至 %2 条消息，最早的在前</translation>
    </message>
    <message>
        <source>The queues appear here once the topology is saved.</source>
        <translation>保存拓扑后，队列会显示在这里。</translation>
    </message>
    <message>
        <source>Reading…</source>
        <translation>正在读取…</translation>
    </message>
    <message>
        <source>This queue holds nothing.</source>
        <translation>此队列为空。</translation>
    </message>
</context>
<context>
    <name>redoweave::ui::RehearsalStrip</name>
    <message>
        <source>Differences…</source>
        <translation>差异…</translation>
    </message>
</context>
<context>
    <name>redoweave::ui::RehearsalView</name>
    <message>
        <source>Rehearsal</source>
        <translation>预演</translation>
    </message>
    <message>
        <source>Differences</source>
        <translation>差异</translation>
    </message>
    <message>
        <source>Route</source>
        <translation>路径</translation>
    </message>
    <message>
        <source>Table</source>
        <translation>表</translation>
    </message>
    <message>
        <source>Difference from what runs</source>
        <translation>与正在运行的规则的差异</translation>
    </message>
    <message>
        <source>Added</source>
        <translation>增加</translation>
    </message>
    <message>
        <source>Removed</source>
        <translation>移除</translation>
    </message>
    <message>
        <source>Rewritten</source>
        <translation>改写</translation>
    </message>
    <message>
        <source>No table&apos;s rules differ from those that run.</source>
        <translation>没有任何表的规则与正在运行的不同。</translation>
    </message>
    <message>
        <source>What the edits would do</source>
        <translation>这些修改的效果</translation>
    </message>
    <message>
        <source>Nothing has changed yet. Once the edits are active, the target offers to copy or rewrite these rows.</source>
        <translation>目前尚无任何改动。修改生效后，目标会提示拷贝或改写这些行。</translation>
    </message>
    <message>
        <source>Close</source>
        <translation>关闭</translation>
    </message>
</context>
<context>
    <name>redoweave::ui::Rehearser</name>
    <message>
        <source>Rehearsing…</source>
        <translation>正在预演…</translation>
    </message>
    <message>
        <source>Rehearsal for %1: %2</source>
        <translation>%1 的预演：%2</translation>
    </message>
    <message>
        <source>Further routes with edited rules: %1.</source>
        <translation>规则被修改的其他路径：%1。</translation>
    </message>
</context>
<context>
    <name>redoweave::ui::RetireForm</name>
    <message>
        <source>Not yet delivered</source>
        <translation>尚未送达</translation>
    </message>
    <message>
        <source>From</source>
        <translation>起点</translation>
    </message>
    <message>
        <source>To</source>
        <translation>终点</translation>
    </message>
    <message>
        <source>Messages</source>
        <translation>消息</translation>
    </message>
    <message>
        <source>Errors</source>
        <translation>错误</translation>
    </message>
    <message>
        <source>Retire</source>
        <translation>退役</translation>
    </message>
    <message>
        <source>Discard the rest</source>
        <translation>丢弃其余消息</translation>
    </message>
    <message>
        <source>What has yet to be delivered appears here.</source>
        <translation>尚未送达的内容会显示在这里。</translation>
    </message>
    <message>
        <source>Close</source>
        <translation>关闭</translation>
    </message>
    <message>
        <source>Retire %1</source>
        <translation>让 %1 退役</translation>
    </message>
    <message>
        <source>First stop the programs that write to it. This waits until its changes have reached their targets, and those on their way to it are applied. It then takes the node and its wires out of the file on every site, and deletes what was kept for it. Its database stays.</source>
        <translation>请先停止向它写入的程序。此操作会等待它的变更到达各目标、发往它的变更全部应用，然后在每个站点的文件中移除该节点及其连线，并删除为它保留的内容。它的数据库保持不变。</translation>
    </message>
    <message>
        <source>Apply or undo your other edits first.</source>
        <translation>请先应用或撤销其他修改。</translation>
    </message>
    <message>
        <source>Working…</source>
        <translation>正在处理…</translation>
    </message>
    <message>
        <source>Waiting. Whatever is switched off or has failed on these ways has to run first.</source>
        <translation>正在等待。这些路径上已关闭或已失败的元素须先恢复运行。</translation>
    </message>
    <message>
        <source>%1 has been retired.</source>
        <translation>%1 已退役。</translation>
    </message>
    <message>
        <source>%1 has been retired, and these were discarded.</source>
        <translation>%1 已退役，以上内容已丢弃。</translation>
    </message>
    <message>
        <source>%1 no longer reaches %2.</source>
        <translation>%1 不再到达 %2。</translation>
    </message>
    <message>
        <source>Site %1 still has it, so retire it there too.</source>
        <translation>站点 %1 仍有此节点，请在那里也让它退役。</translation>
    </message>
    <message>
        <source>Nothing was discarded.</source>
        <translation>没有丢弃任何内容。</translation>
    </message>
    <message>
        <source>Choose a member</source>
        <translation>选择成员</translation>
    </message>
    <message>
        <source>All members</source>
        <translation>全部成员</translation>
    </message>
</context>
<context>
    <name>redoweave::ui::RowEditor</name>
    <message>
        <source>Table</source>
        <translation>表</translation>
    </message>
    <message>
        <source>Operation</source>
        <translation>操作</translation>
    </message>
    <message>
        <source>No database that this queue leads to has a table yet.</source>
        <translation>此队列通往的数据库中还没有表。</translation>
    </message>
    <message>
        <source>Old value</source>
        <translation>旧值</translation>
    </message>
    <message>
        <source>New value</source>
        <translation>新值</translation>
    </message>
    <message>
        <source>Key</source>
        <translation>键</translation>
    </message>
    <message>
        <source>Left out</source>
        <translation>省略</translation>
    </message>
    <message>
        <source>That is not a value for %1.</source>
        <translation>这不是 %1 的有效值。</translation>
    </message>
</context>
<context>
    <name>redoweave::ui::RunFlow</name>
    <message>
        <source>Parts of the file could not be read. Mend it and choose File ▸ Reload, or save it without them.</source>
        <translation>文件有部分内容无法读取。请修正后选择“文件 ▸ 重新载入”，或不保留这些内容直接保存。</translation>
    </message>
    <message>
        <source>Starting…</source>
        <translation>正在启动…</translation>
    </message>
    <message>
        <source>Stopping…</source>
        <translation>正在停止…</translation>
    </message>
    <message>
        <source>%1 %2</source>
        <comment>a count, then a state</comment>
        <translation>%1 个%2</translation>
    </message>
    <message>
        <source>worst lag %1</source>
        <translation>最大延迟 %1</translation>
    </message>
    <message>
        <source>This topology cannot run until the errors under Problems are mended.</source>
        <translation>须先修正“问题”中的错误，此拓扑才能运行。</translation>
    </message>
    <message>
        <source>Discard queued messages?</source>
        <translation>丢弃排队的消息？</translation>
    </message>
    <message>
        <source>Discard</source>
        <translation>丢弃</translation>
    </message>
    <message>
        <source>Attached</source>
        <translation>已连接</translation>
    </message>
    <message>
        <source>Go on without %1?</source>
        <translation>不再使用 %1 并继续？</translation>
    </message>
    <message>
        <source>What came there from elsewhere is still at its origin, and takes the new way. Only messages that users enqueued on %1 itself, if any still wait, are discarded.</source>
        <translation>从别处到达那里的内容仍保存在其起源处，并将改走新路径。只有用户直接在 %1 入队且尚未送达的消息（如有）会被丢弃。</translation>
    </message>
    <message>
        <source>Go on</source>
        <translation>继续</translation>
    </message>
    <message>
        <source>Drop the replication slot?</source>
        <translation>删除复制槽？</translation>
    </message>
    <message>
        <source>Drop it</source>
        <translation>删除复制槽</translation>
    </message>
    <message>
        <source>Without %1, the engine drops its replication slot and publication on the server. Changes that it has not captured by then can only come by a new copy.</source>
        <translation>没有 %1 之后，引擎会删除它在服务器上的复制槽和发布。届时尚未捕获的变更只能通过重新复制获得。</translation>
    </message>
    <message>
        <source>Messages still waiting for elements that you have removed or moved: %1.</source>
        <translation>仍在等待已被移除或移动的元素的消息：%1 条。</translation>
    </message>
    <message>
        <source>In the background</source>
        <translation>后台运行</translation>
    </message>
</context>
<context>
    <name>redoweave::ui::SearchBox</name>
    <message>
        <source>A name, a file or a state</source>
        <translation>名称、文件或状态</translation>
    </message>
    <message>
        <source>Found</source>
        <translation>查找结果</translation>
    </message>
    <message>
        <source>Name</source>
        <translation>名称</translation>
    </message>
    <message>
        <source>State</source>
        <translation>状态</translation>
    </message>
    <message>
        <source>Nothing matches.</source>
        <translation>没有匹配项。</translation>
    </message>
</context>
<context>
    <name>redoweave::ui::SendForm</name>
    <message>
        <source>Send</source>
        <translation>发送</translation>
    </message>
    <message>
        <source>Send a message</source>
        <translation>发送消息</translation>
    </message>
    <message>
        <source>Queue</source>
        <translation>队列</translation>
    </message>
    <message>
        <source>Payload</source>
        <translation>载荷</translation>
    </message>
    <message>
        <source>Tag</source>
        <translation>标签</translation>
    </message>
    <message>
        <source>Text</source>
        <translation>文本</translation>
    </message>
    <message>
        <source>Bytes</source>
        <translation>字节</translation>
    </message>
    <message>
        <source>Row change (LCR)</source>
        <translation>行变更（LCR）</translation>
    </message>
    <message>
        <source>File</source>
        <translation>文件</translation>
    </message>
    <message>
        <source>Optional, for rules to match</source>
        <translation>可选，供规则匹配</translation>
    </message>
    <message>
        <source>Message</source>
        <translation>消息</translation>
    </message>
    <message>
        <source>Directory</source>
        <translation>目录</translation>
    </message>
    <message>
        <source>Choose a file…</source>
        <translation>选择文件…</translation>
    </message>
    <message>
        <source>It is sent as it is typed. Ctrl+Enter sends.</source>
        <translation>按输入的原样发送。按 Ctrl+Enter 发送。</translation>
    </message>
    <message>
        <source>One JSON value, such as {&quot;order&quot;: 7}.</source>
        <translation>一个 JSON 值，例如 {&quot;order&quot;: 7}。</translation>
    </message>
    <message>
        <source>Two hexadecimal digits for each byte, such as 00 ff.</source>
        <translation>每个字节用两位十六进制数表示，例如 00 ff。</translation>
    </message>
    <message>
        <source>Write values as in SQL: NULL, 12, 1.5, &apos;text&apos; or x&apos;00ff&apos;. An update or delete finds its row by the old values.</source>
        <translation>按 SQL 的写法输入值：NULL、12、1.5、&apos;text&apos; 或 x&apos;00ff&apos;。更新和删除按旧值查找行。</translation>
    </message>
    <message>
        <source>This node has no directory yet. Add one in its settings.</source>
        <translation>此节点还没有目录。请在其设置中添加。</translation>
    </message>
    <message>
        <source>The file travels with the message, into each destination&apos;s directory of the same name.</source>
        <translation>文件随消息传送，放入各目的地的同名目录。</translation>
    </message>
    <message>
        <source>Your changes are still a draft. Save or apply them first.</source>
        <translation>你的更改仍是草稿。请先保存或使其生效。</translation>
    </message>
    <message>
        <source>Sending…</source>
        <translation>正在发送…</translation>
    </message>
    <message>
        <source>Enqueued on %1 at %2.</source>
        <translation>已于 %2 在 %1 入队。</translation>
    </message>
    <message>
        <source>That is not one valid JSON value. Nothing was sent.</source>
        <translation>这不是一个有效的 JSON 值。未发送任何内容。</translation>
    </message>
    <message>
        <source>The topology was saved under another name, so the message may not have been sent.</source>
        <translation>拓扑已另存为其他名称，因此该消息可能没有发送。</translation>
    </message>
</context>
<context>
    <name>redoweave::ui::StatusLine</name>
    <message>
        <source>Show it</source>
        <translation>定位</translation>
    </message>
    <message>
        <source>Split it</source>
        <translation>拆分它</translation>
    </message>
    <message>
        <source>Replication is not running.</source>
        <translation>复制未在运行。</translation>
    </message>
    <message>
        <source>Every target is keeping up.</source>
        <translation>所有目标都没有落后。</translation>
    </message>
    <message>
        <source>%1 has failed, and is %2 behind. %3</source>
        <translation>%1 已失败，落后 %2。%3</translation>
    </message>
    <message>
        <source>%1 is %2 behind. %3</source>
        <translation>%1 落后 %2。%3</translation>
    </message>
    <message>
        <source>%1 has failed. %2</source>
        <translation>%1 已失败。%2</translation>
    </message>
    <message>
        <source>%1 needs attention. %2</source>
        <translation>%1 需要处理。%2</translation>
    </message>
    <message>
        <source>%1 stands still. %2</source>
        <translation>%1 已停滞。%2</translation>
    </message>
</context>
<context>
    <name>redoweave::ui::TableView</name>
    <message>
        <source>Nothing matches.</source>
        <translation>没有匹配项。</translation>
    </message>
</context>
<context>
    <name>redoweave::ui::TimeBar</name>
    <message>
        <source>Later</source>
        <translation>更晚</translation>
    </message>
    <message>
        <source>Earlier</source>
        <translation>更早</translation>
    </message>
    <message>
        <source>Live</source>
        <translation>实时</translation>
    </message>
    <message>
        <source>Range</source>
        <translation>范围</translation>
    </message>
    <message>
        <source>Type a length such as 45m, or two times such as 9:00 - 9:30 or 01-31 22:00 - 23:00, and press Enter. Or drag across a chart.</source>
        <translation>输入时长（如 45m）或起止时间（如 9:00 - 9:30、01-31 22:00 - 23:00），然后按回车。也可以在图表上拖选。</translation>
    </message>
</context>
<context>
    <name>redoweave::ui::TopologyPage</name>
    <message>
        <source>Palette</source>
        <translation>组件</translation>
    </message>
    <message>
        <source>Templates</source>
        <translation>模板</translation>
    </message>
</context>
<context>
    <name>redoweave::ui::TracePanel</name>
    <message>
        <source>Why is a row not there? Give its table and its key to see where it is, or what stopped it.</source>
        <translation>某一行为什么没到？输入它的表和键，即可查看它在哪里，或被什么拦下。</translation>
    </message>
    <message>
        <source>copy</source>
        <translation>拷贝</translation>
    </message>
    <message>
        <source>row</source>
        <translation>行</translation>
    </message>
    <message>
        <source>%1, SCN %2</source>
        <translation>%1，SCN %2</translation>
    </message>
    <message>
        <source>%1, as it is now</source>
        <translation>%1（当前状态）</translation>
    </message>
    <message>
        <source>Key, such as 7 or id = 7</source>
        <translation>键，例如 7 或 id = 7</translation>
    </message>
    <message>
        <source>Trace</source>
        <translation>追踪</translation>
    </message>
    <message>
        <source>Change</source>
        <translation>变更</translation>
    </message>
    <message>
        <source>Element</source>
        <translation>元素</translation>
    </message>
    <message>
        <source>Outcome</source>
        <translation>结果</translation>
    </message>
    <message>
        <source>Why</source>
        <translation>原因</translation>
    </message>
    <message>
        <source>Table</source>
        <translation>表</translation>
    </message>
    <message>
        <source>A value for each column of the key, with commas between. Name the columns to go by others, as in email = ann@example.com. Put text that has a comma in &apos;quotes&apos;.</source>
        <translation>为键的每一列给出一个值，用英文逗号分隔。要按其他列查找，请写出列名，例如 email = ann@example.com。含逗号的文本请放在 &apos;单引号&apos; 中。</translation>
    </message>
    <message>
        <source>Trace</source>
        <comment>verb</comment>
        <translation>追踪</translation>
    </message>
    <message>
        <source>That is not a key. Close each quote, and name the columns of all values or of none.</source>
        <translation>这不是有效的键。请闭合每个引号；列名要么全部写出，要么都不写。</translation>
    </message>
    <message>
        <source>There is nothing to trace until the topology has run.</source>
        <translation>拓扑运行过之后才能追踪。</translation>
    </message>
    <message>
        <source>Searching the archive…</source>
        <translation>正在搜索归档…</translation>
    </message>
</context>
<context>
    <name>redoweave::ui::TraceStepView</name>
    <message>
        <source>Negative rule %1: %2</source>
        <translation>否定规则 %1：%2</translation>
    </message>
    <message>
        <source>Positive rule %1: %2</source>
        <translation>肯定规则 %1：%2</translation>
    </message>
    <message>
        <source>Values</source>
        <translation>值</translation>
    </message>
    <message>
        <source>Column</source>
        <translation>列</translation>
    </message>
    <message>
        <source>Before</source>
        <translation>转换前</translation>
    </message>
    <message>
        <source>After: %1</source>
        <translation>转换后：%1</translation>
    </message>
    <message>
        <source>At the target now</source>
        <translation>目标端当前值</translation>
    </message>
</context>
<context>
    <name>redoweave::ui::Welcome</name>
    <message>
        <source>Draw how your databases replicate, press Start, and watch it run.</source>
        <translation>画出数据库之间如何复制，点击“启动”，即可看它运行。</translation>
    </message>
    <message>
        <source>Recent</source>
        <translation>最近使用</translation>
    </message>
    <message>
        <source>Start from a template, or drop a database file here</source>
        <translation>从模板开始，或把数据库文件拖到这里</translation>
    </message>
</context>
<context>
    <name>redoweave::ui::Workspace</name>
    <message>
        <source>Demo</source>
        <translation>演示</translation>
    </message>
    <message>
        <source>Untitled</source>
        <translation>未命名</translation>
    </message>
    <message>
        <source>switch on</source>
        <translation>开启</translation>
    </message>
    <message>
        <source>switch off</source>
        <translation>关闭</translation>
    </message>
</context>
</TS>
