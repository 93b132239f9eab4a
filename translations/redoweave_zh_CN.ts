<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN">
<context>
    <name>Engine</name>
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
        <source>No capture, propagation or apply is named &quot;%1&quot;.</source>
        <translation>没有名为“%1”的捕获、传播或应用。</translation>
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
        <source>%1 is no longer in WAL mode, so it has no log to mine.</source>
        <translation>%1 已不是 WAL 模式，因此没有可挖掘的日志。</translation>
    </message>
    <message>
        <source>Switch it back, or allow that with switch_to_wal = true.</source>
        <translation>请将它切换回去，或用 switch_to_wal = true 允许自动切换。</translation>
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
        <source>Changes made while capture was not following the log were sent as one transaction: %1 inserted, %2 updated, %3 deleted.</source>
        <translation>捕获未跟踪日志期间的变更已作为一个事务发送：插入 %1 行，更新 %2 行，删除 %3 行。</translation>
    </message>
    <message>
        <source>A catch-up is held because it deletes rows: %1 inserted, %2 updated, %3 deleted.</source>
        <translation>追补会删除行，因此已暂扣：插入 %1 行，更新 %2 行，删除 %3 行。</translation>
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
        <translation>来源“%1”的状态已丢失或被替换，此处可能缺少变更。</translation>
    </message>
    <message>
        <source>The state of origin &quot;%1&quot; is older than what has been applied here.</source>
        <translation>来源“%1”的状态比此处已应用的内容更旧。</translation>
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
        <translation>表“%1”中满足 %2 的行与来源不一致。</translation>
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
        <translation>来源“%2”删除、重命名或削减了表“%1”，而“%3”也向该表写入。</translation>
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
        <source>This release of Redoweave does not support &quot;%1&quot;.</source>
        <translation>此版本的 Redoweave 不支持“%1”。</translation>
    </message>
    <message>
        <source>Remove it, or use a release that does.</source>
        <translation>请删除它，或使用支持它的版本。</translation>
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
        <translation>请添加源和目标，并在两者之间添加传播。</translation>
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
        <source>Give the node a database (the key &quot;sqlite&quot;), or use another node.</source>
        <translation>请为该节点指定数据库（键“sqlite”），或改用其他节点。</translation>
    </message>
    <message>
        <source>The queue &quot;%1&quot; is on the node &quot;%2&quot;, not on &quot;%3&quot;.</source>
        <translation>队列“%1”在节点“%2”上，而不在“%3”上。</translation>
    </message>
    <message>
        <source>Use a queue of &quot;%3&quot;, and join the two with a propagation.</source>
        <translation>请使用“%3”的队列，并用传播连接两者。</translation>
    </message>
    <message>
        <source>This propagation leads from &quot;%1&quot; to itself.</source>
        <translation>此传播从“%1”指向其自身。</translation>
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
        <source>The node &quot;%1&quot; has both a capture and an apply, which this release does not support.</source>
        <translation>节点“%1”同时有捕获和应用，此版本不支持这样做。</translation>
    </message>
    <message>
        <source>Remove one of them. A target passes on what it receives without a capture: just lead a propagation from it.</source>
        <translation>请删除其中一个。目标无需捕获即可转发收到的内容：从它引出一条传播即可。</translation>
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
        <source>Remove a propagation from one of the two routes.</source>
        <translation>请从其中一条路线删除一个传播。</translation>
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
        <translation>请用传播把它的节点连到目标。</translation>
    </message>
    <message>
        <source>No capture reaches &quot;%1&quot;.</source>
        <translation>没有捕获能到达“%1”。</translation>
    </message>
    <message>
        <source>Lead propagations from a source to its node.</source>
        <translation>请用传播把源连到它的节点。</translation>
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
        <source>%1 is not in WAL mode, so it has no log to capture from.</source>
        <translation>%1 不是 WAL 模式，因此没有可供捕获的日志。</translation>
    </message>
    <message>
        <source>Set switch_to_wal = true on the capture to allow Redoweave to switch it, or run PRAGMA journal_mode=WAL on it.</source>
        <translation>请在捕获上设置 switch_to_wal = true 以允许 Redoweave 切换，或对它运行 PRAGMA journal_mode=WAL。</translation>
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
        <source>Write one expression that uses no table. In &quot;when&quot;, a column is old.NAME or new.NAME.</source>
        <translation>请写一个不使用任何表的表达式。在“when”中，列写作 old.列名 或 new.列名。</translation>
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
</context>
<context>
    <name>Text</name>
    <message>
        <source>Not applied yet</source>
        <translation>尚未生效</translation>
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
        <source>%1 is a source, and a source cannot also receive changes.</source>
        <translation>%1 是源，而源不能同时接收变更。</translation>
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
        <source>allow WAL mode</source>
        <translation>允许 WAL 模式</translation>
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
        <source>Changes that could not be mined one by one, as after downtime, are sent as their net difference. Holding waits for you when that would delete rows.</source>
        <translation>无法逐条挖掘的变更（例如停机期间的）会以净差异的形式发送。选择暂扣后，若这会删除行，则等待你确认。</translation>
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
        <source>Capture reads the write-ahead log. The mode stays with the file.</source>
        <translation>捕获读取预写日志。该模式会保存在文件中。</translation>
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
        <translation>停止该来源</translation>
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
        <translation>关闭</translation>
    </message>
    <message>
        <source>Switch on</source>
        <translation>开启</translation>
    </message>
    <message>
        <source>%1: %2 behind</source>
        <translation>%1：落后 %2</translation>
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
        <translation>来源</translation>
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
        <source>All of these tables are captured.</source>
        <translation>以上各表都会被捕获。</translation>
    </message>
    <message>
        <source>Open a table and tick columns to give it a substitute key.</source>
        <translation>展开一张表并勾选列，即可为它指定替代键。</translation>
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
        <source>&amp;Charts</source>
        <translation>图表(&amp;C)</translation>
    </message>
    <message>
        <source>&amp;Problems</source>
        <translation>问题(&amp;P)</translation>
    </message>
    <message>
        <source>&amp;Events</source>
        <translation>事件(&amp;E)</translation>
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
        <source>&amp;Apply changes</source>
        <translation>使更改生效(&amp;A)</translation>
    </message>
    <message>
        <source>Saves the draft and restarts replication with it. When another process runs the topology, save here and restart it there.</source>
        <translation>保存草稿并按它重新启动复制。如果拓扑由另一个进程运行，请在此保存，再到那边重新启动。</translation>
    </message>
    <message>
        <source>&amp;Flip the wire&apos;s switch</source>
        <translation>切换连线开关(&amp;F)</translation>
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
</context>
<context>
    <name>redoweave::ui::Charts</name>
    <message>
        <source>Backlog (messages)</source>
        <translation>积压（消息数）</translation>
    </message>
    <message>
        <source>Lag</source>
        <translation>延迟</translation>
    </message>
    <message>
        <source>Rows a second</source>
        <translation>每秒行数</translation>
    </message>
    <message>
        <source>Legend</source>
        <translation>图例</translation>
    </message>
    <message>
        <source>Click a name to see its line alone. Shading shows when a wire was switched off.</source>
        <translation>点击名称可只看它的曲线。阴影表示连线关闭的时段。</translation>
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
        <source>Stop replicating?</source>
        <translation>停止复制？</translation>
    </message>
    <message>
        <source>Replication runs inside this window, so it stops now, and catches up at the next start. To keep it going without the window, run:</source>
        <translation>复制在此窗口内运行，因此会随即停止，并在下次启动时追补。要在没有窗口的情况下继续复制，请运行：</translation>
    </message>
    <message>
        <source>Stop replicating</source>
        <translation>停止复制</translation>
    </message>
    <message>
        <source>The file as it is now will be kept as %1.</source>
        <translation>当前的文件将保留为 %1。</translation>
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
        <source>Unlock to rename</source>
        <translation>解锁以重命名</translation>
    </message>
    <message>
        <source>Under a new name it starts afresh: its queued changes, progress and switch are left behind, and its targets may need a new copy.</source>
        <translation>改名后它将从头开始：排队的变更、进度和开关状态都不会带过去，其目标可能需要重新拷贝。</translation>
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
</context>
<context>
    <name>redoweave::ui::Inspector</name>
    <message>
        <source>Inspector</source>
        <translation>检查器</translation>
    </message>
    <message>
        <source>Propagation</source>
        <translation>传播</translation>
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
        <source>Dismiss</source>
        <translation>关闭提示</translation>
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
        <source>Attached to another process</source>
        <translation>已连接到另一个进程</translation>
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
        <source>Messages still waiting for elements that you have removed or renamed: %1.</source>
        <translation>仍有 %1 条消息在等待已被你删除或重命名的元素。</translation>
    </message>
    <message>
        <source>Discard</source>
        <translation>丢弃</translation>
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
</context>
<context>
    <name>redoweave::ui::Workbench</name>
    <message>
        <source>Charts</source>
        <translation>图表</translation>
    </message>
    <message>
        <source>Problems</source>
        <translation>问题</translation>
    </message>
    <message>
        <source>Events</source>
        <translation>事件</translation>
    </message>
    <message>
        <source>Problems (%1)</source>
        <translation>问题 (%1)</translation>
    </message>
    <message>
        <source>Palette</source>
        <translation>组件</translation>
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
