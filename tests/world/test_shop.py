import pytest

from tutorial_helpers.world import Shop

INJECTION = "x' OR '1'='1"


@pytest.fixture
def shop():
    shop = Shop()
    yield shop
    shop.db.close()


def test_only_an_order_in_processing_is_cancelled_and_only_once(shop):
    numbers = ["2026-001234", "2026-001234", "2026-000077", "none"]
    outcomes = [(r["changed"], r["status"]) for r in map(shop.cancel_order, numbers)]
    assert outcomes == [
        (True, "cancelled"),
        (False, "cancelled"),
        (False, "shipped"),
        (False, "not found"),
    ]
    assert Shop().find_order("2026-001234")["status"] == "processing"


def test_arguments_stay_values(shop):
    before = list(shop.db.iterdump())
    assert shop.find_order(INJECTION) == shop.find_customer(INJECTION) == {"found": False}
    assert shop.list_orders(INJECTION) == []
    shop.cancel_order(INJECTION)
    assert list(shop.db.iterdump()) == before


def test_an_address_leads_to_its_orders_in_any_case(shop):
    customer = shop.find_customer("Marek@Example.com")
    assert [order["item"] for order in shop.list_orders(customer["customer_id"])] == ["umbrella"]
