export { reportJson as roundedReport, trendJson as roundedHistory } from '../report/writers/json.js';
