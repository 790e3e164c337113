"""What the projects' routes take and give. Each class names its route, in which P stands for `/projects/{name}`."""
