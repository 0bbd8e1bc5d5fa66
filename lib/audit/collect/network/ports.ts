export const WEB_PORTS = [80, 443];

/** The web, remote shells, mail, databases and clusters. Ports that servers like for themselves, such as 3000, stay free. */
export const USUAL_PORTS = [...WEB_PORTS, 21, 22, 25, 465, 587, 993, 1433, 3306, 5432, 6379, 6443, 9200, 27_017];
