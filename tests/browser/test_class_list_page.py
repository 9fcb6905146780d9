"""Choosing the columns and rows of a class list, in a browser."""

from playwright.sync_api import expect

from tests.browser import steps

PASTED = """Robins, autumn
1001\tLee\tAna\t04/03/2018\tF
1002\tRay\tBen\t06/05/2018\tM
1003\tRoy\tMr Max
Total\t2"""


def test_the_table_follows_the_chosen_columns_and_keeps_the_consent_tick(server, open_page):
    page = open_page()
    steps.create_first_account(page, server)
    page.get_by_label("Class name").fill("Robins")
    steps.press(page, "Create class")
    page.get_by_label("Names").fill(PASTED)
    steps.press(page, "Check the names")
    expect(page.get_by_text("Which column has the learners' names?")).to_be_visible()
    steps.assert_accessible(page)
    page.get_by_label("A parent or guardian has agreed").check()
    with page.expect_navigation():
        page.get_by_label("Given or whole name").select_option(label="C: Ana, Ben")
    expect(page.get_by_label("Given or whole name")).to_be_focused()
    expect(page.get_by_label("Family name")).to_have_value("1")
    expect(page.get_by_role("checkbox", name="Mr Max Roy")).not_to_be_checked()
    page.get_by_role("checkbox", name="Ben Ray").uncheck()
    expect(page.get_by_role("status")).to_have_text("Rows ticked: 1")
    expect(page.get_by_label("A parent or guardian has agreed")).to_be_checked()
    page.get_by_role("button", name="Add learners").dblclick()
    expect(page.get_by_role("heading", name="1 learner")).to_be_visible()
    expect(page.get_by_role("link", name="Ana Lee", exact=True)).to_be_visible()
