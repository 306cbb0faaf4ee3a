"""The boards' requests and fields as an engineer would map them, for jobcrawl's rivals."""

from urllib.parse import urlencode

FORM = {"Content-Type": "application/x-www-form-urlencoded"}
TEXTS = (  # noqa: SIM905
    "job_id title company company_id city salary experience education description refreshed"
    " company_size company_industry company_stage"
).split()
LISTS = ["skills", "benefits"]


def list_call(board, base, keyword, page):
    """The URL, and the body if it is a POST."""
    if board == "boss":
        form = urlencode({"page": page, "pageSize": 30, "query": keyword})
        return f"{base}/wapi/zpgeek/search/joblist.json", form
    return f"{base}/pc/open/noauth/search-h5?keyword={keyword}&pageNum={page}&pageSize=100", None


def read_list(board, base, reply, page):
    """Each posting with the URL of its detail if it needs one, and whether another page follows."""
    if board == "boss":
        detail = f"{base}/wapi/zpgeek/job/detail.json?securityId="
        rows = reply["zpData"]["jobList"]
        return [(boss_posting(row), detail + row["securityId"]) for row in rows], reply["zpData"]["hasMore"]
    job = reply["resultbody"]["job"]
    return [(job51_posting(row), None) for row in job["items"]], page * 100 < job["totalCount"]


def with_detail(posting, reply):
    return posting | {"description": reply["zpData"]["jobInfo"]["postDescription"]}


def boss_posting(row):
    return {
        "job_id": row["encryptJobId"],
        "title": row["jobName"],
        "company": row["brandName"],
        "company_id": row["encryptBrandId"],
        "city": f"{row['cityName']}·{row['areaDistrict']}",
        "salary": row["salaryDesc"],
        "experience": row["jobExperience"],
        "education": row["jobDegree"],
        "skills": row["skills"],
        "benefits": row["welfareList"],
        "refreshed": "",
        "company_size": row["brandScaleName"],
        "company_industry": row["brandIndustry"],
        "company_stage": row["brandStageName"],
    }


def job51_posting(row):
    return {
        "job_id": row["jobId"],
        "title": row["jobName"],
        "company": row["fullCompanyName"],
        "company_id": row["coId"],
        "city": row["jobAreaString"],
        "salary": row["provideSalaryString"],
        "experience": row["workYearString"],
        "education": row["degreeString"],
        "skills": row["jobTags"],
        "benefits": [each["chineseTitle"] for each in row["jobWelfareCodeDataList"]],
        "description": row["jobDescribe"],
        "refreshed": row["issueDateString"],
        "company_size": row["companySizeString"],
        "company_industry": row["companyIndustryType1Str"],
        "company_stage": row["companyTypeString"],
    }
