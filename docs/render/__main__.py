from docs.render import claims, page

page.TARGET.write_text(page.rendered(), encoding="utf-8")
claims.figure().savefig(claims.FIGURES.parent / "claims.png", dpi=130)
print(f"Wrote {page.TARGET.name} and claims.png")
