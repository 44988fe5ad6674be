# Starter data and small hub models. These are the notebooks' own defaults, so nothing is set here.
{}
