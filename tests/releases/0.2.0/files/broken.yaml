project: Shed: Yard
