import pytest
from hypothesis import given
from hypothesis import strategies as st

from jobcrawl.search.typed import split_list


@pytest.mark.parametrize(
    "text",
    [
        "北京,上海",
        "北京，上海",
        " 北京 、上海；",
        "\ufeff北京\r\n\r\n上海\r\n",
        "“北京”, '上海'",
        "北京|上海|北京",
    ],
)
def test_a_list_is_split_however_it_was_typed(text):
    assert split_list(text) == ["北京", "上海"]


def test_spaces_and_symbols_belong_to_an_entry():
    assert split_list("machine\u3000 learning,C/C++,C#,.NET") == ["machine learning", "C/C++", "C#", ".NET"]


@given(st.text())
def test_splitting_again_changes_nothing(text):
    entries = split_list(text)
    assert all(entries)
    assert split_list(",".join(entries)) == entries
