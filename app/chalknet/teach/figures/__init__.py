"""Geometry and maps as data, which the page and the exports only draw."""
