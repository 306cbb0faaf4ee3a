"""The words that made-up postings are put together from."""

from typing import NamedTuple

MADE_UP = "【虚构职位 made up】"
# Tests look for these to prove that people and secrets are dropped.
RECRUITER = "沙盒招聘官"
RECRUITER_ID = "sandbox-recruiter"
PHONE = "13800138000"
EMAIL = "sandbox-hr@example.invalid"
WECHAT = "sandboxhr88"
PERSONAL = (RECRUITER, RECRUITER_ID, PHONE, EMAIL, WECHAT)
SECRET = "sandbox-secret"  # in every cookie and token
CONTACTS = (f"联系电话：{PHONE}", f"简历请发送至 {EMAIL}", f"微信：{WECHAT}")


class Role(NamedTuple):
    weight: float
    pay: float
    function: str  # 51job's code
    category: str  # Zhilian's code
    titles: str
    skills: str  # the commonest first
    also_found_by: str = ""


AI = "AI 人工智能 算法"
# fmt: off
ROLES = (
    Role(36, 1.0, "0124", "9000300160000", "Python开发工程师 Python后端开发 Python工程师",
         "Python MySQL Django Redis Linux Flask FastAPI Docker PostgreSQL Celery Kafka"),
    Role(10, 0.95, "0107", "9000300290000", "软件工程师 全栈工程师 后端开发工程师",
         "Python Java MySQL Vue Linux Git JavaScript Golang React C++"),
    Role(20, 1.0, "0121", "9000300110000", "Java开发工程师 Java后端开发",
         "Java Spring MySQL Redis MyBatis Kafka 微服务 Docker"),
    Role(6, 0.9, "0131", "9000400040000", "爬虫工程师 数据采集工程师",
         "Python Scrapy Redis MongoDB JavaScript Linux MySQL"),
    Role(8, 1.1, "0130", "9000400090000", "数据开发工程师 大数据工程师",
         "SQL Python Spark Hive Flink Kafka ClickHouse Java Airflow"),
    Role(7, 0.85, "7501", "9000400070000", "数据分析师 商业分析师",
         "SQL Python Excel Pandas Tableau 统计学 PowerBI"),
    Role(8, 0.8, "2707", "20000100060000", "测试开发工程师 自动化测试工程师",
         "Python Pytest Linux Selenium Jenkins MySQL JMeter"),
    Role(5, 0.9, "7915", "20000200320000", "运维开发工程师 SRE工程师",
         "Linux Python Kubernetes Docker Shell Ansible Prometheus Golang"),
    Role(11, 1.4, "7309", "9000200070000", "算法工程师 AI算法工程师 推荐算法工程师",
         "Python PyTorch 机器学习 深度学习 C++ TensorFlow Spark", AI),
    Role(5, 1.6, "7308", "9000200100000", "大模型算法工程师 NLP算法工程师",
         "Python 大模型 PyTorch NLP Transformer RAG 强化学习 CUDA", AI),
    Role(3, 1.35, "7303", "9000200050000", "计算机视觉工程师 图像算法工程师",
         "Python 深度学习 OpenCV PyTorch C++ CUDA TensorRT", AI),
    # A0N7 is newer than the published tree of 51job's functions.
    Role(4, 1.25, "A0N7", "9000200020000", "AI应用开发工程师 智能体开发工程师",
         "Python 大模型 RAG LangChain Agent FastAPI 向量数据库 Docker", AI),
    Role(2, 1.2, "6612", "3000100210000", "AI产品经理", "大模型 需求分析 数据分析 Axure SQL Agent", AI),
)
# fmt: on


class Industry(NamedTuple):
    """Its code and name on each board."""

    boss: tuple[int, str]
    job51: tuple[str, str]
    zhilian: tuple[str, str]


# fmt: off
INDUSTRIES = {
    Industry((100021, "计算机软件"), ("01", "计算机软件"), ("100050000", "计算机软件")): (28, 22, 26),
    Industry((100020, "互联网"), ("32", "互联网/电子商务"), ("100030000", "互联网")): (19, 6, 13),
    # BOSS still serves this code, which its own menu has dropped.
    Industry((100019, "移动互联网"), ("32", "互联网/电子商务"), ("100030000", "互联网")): (8, 1, 1),
    Industry((100001, "电子商务"), ("32", "互联网/电子商务"), ("100020000", "电子商务")): (4, 2, 2),
    Industry((100023, "计算机服务"), ("38", "计算机服务(系统、数据服务、维修)"),
             ("100040000", "IT服务")): (4, 4, 10),
    Industry((100028, "人工智能"), ("01", "计算机软件"), ("100080000", "人工智能")): (2, 1, 3),
    Industry((101405, "半导体/芯片"), ("02", "电子技术/半导体/集成电路"),
             ("100010000", "电子/半导体/集成电路")): (4, 20, 9),
    Industry((101402, "通信/网络设备"), ("31", "通信/电信/网络设备"),
             ("100090000", "通信/网络设备")): (3, 5, 3),
    Industry((100002, "游戏"), ("40", "网络游戏"), ("100120000", "游戏")): (2, 1, 1),
    Industry((100906, "通用设备"), ("14", "机械/设备/重工"), ("500140000", "通用设备制造")): (1, 8, 9),
    Industry((100604, "人力资源服务"), ("07", "专业服务(咨询、人力资源、财会)"),
             ("800080000", "人力资源服务")): (1, 7, 8),
    Industry((100801, "汽车研发/制造"), ("33", "汽车"), ("500110000", "汽车研发/制造")): (1, 5, 2),
    Industry((100403, "医疗器械"), ("47", "医疗设备/器械"), ("500210000", "医疗设备/器械")): (1, 4, 2),
    Industry((100201, "银行"), ("42", "银行"), ("300070000", "银行")): (1, 2, 1),
}
# fmt: on

SYLLABLES = "青岚云栖星澜远川知微鹿鸣白泽望舒扶摇沧海明河松涛竹溪风禾启辰若木拾光南乔初阳墨池锦鲤飞羽长庚"
TRADES = ("科技", "信息", "数据", "智能", "网络", "软件")
LEVELS = {"3-5年": ("", "", "中级"), "5-10年": ("", "高级", "资深"), "10年以上": ("资深", "首席")}
PRODUCTS = (
    "推荐系统", "支付平台", "风控引擎", "智能客服", "数据中台", "物流调度", "医学影像", "工业质检",
    "广告投放", "搜索服务", "知识库", "车联网", "在线课堂", "供应链", "量化交易", "内容审核",
    "能源管理", "语音助手", "会员体系", "仓储机器人", "跨境电商", "协同办公", "地图导航", "气象预报",
)  # fmt: skip
DUTIES = (
    "负责{product}核心模块的设计与实现",
    "用{skill}重构{product}里最慢的环节",
    "为{product}建立监控，值班时处理线上故障",
    "和业务同事一起梳理{product}的需求并排期",
    "评估{skill}的新版本，写出迁移方案",
    "维护{product}的接口文档，参加代码评审",
    "分析{product}的使用数据，每月提出改进建议",
    "带领两三位同事交付{product}的下一期",
    "把{product}的手工流程改为自动运行",
    "搭建基于{skill}的内部工具",
    "跟进客户对{product}的反馈，定位疑难问题",
    "降低{product}的资源成本",
    "设计实验，验证{product}各方案的效果",
    "整理{skill}的实践经验，在团队内分享",
)
DEMANDS = (
    "熟练使用{skill}",
    "理解{skill}的原理，读过相关源码",
    "在正式项目中用过{skill}",
    "做过{product}或类似业务者优先",
    "能独立排查{skill}的性能问题",
    "对{product}有兴趣，愿意深入业务",
    "有{skill}方面的开源作品可加分",
    "能读英文资料，表达清楚",
    "习惯先写测试，重视可维护性",
    "能接受每季度一次短期出差",
)
BENEFITS = (
    "五险一金", "带薪年假", "年终奖", "定期体检", "餐补", "弹性工作", "节日福利", "补充医疗保险",
    "股票期权", "周末双休", "交通补助",
)  # fmt: skip
